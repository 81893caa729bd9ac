// What all tables of `oc get` have in common: how one is described, its usual cells, and how its rows get their times.
import { compact, uniq, zip } from 'es-toolkit';
import type { StatusFact } from '../../../shared/domain/facts';
import { findSubjectKind } from '../../../shared/domain/subject-kinds';
import { shortHash } from '../../../shared/lib/hash';
import { SECOND, type Span } from '../../../shared/lib/time';
import type { ReadContext } from '../read-context';

/** The cells of a row by their column titles. */
export type Cells = Record<string, string | undefined>;
export type TableRow = { cells: Cells; line: number };

export interface TableKind {
  format: string;
  /** Titles that stand side by side in its header, and in no other. */
  header: string;
  /** A way to split a row is accepted only if the cells match these. */
  cellPatterns: Record<string, RegExp>;
  /** A last column that may be blank or hold spaces. */
  freeTextColumn?: string;
  /** If this column is blank in the last line of the input, the row may be cut off. */
  lastNeededColumn: string;
  /** Matches a line that was meant as a row, though it cannot be split. */
  damagedRow: RegExp;
  /** Finds whole rows without the help of a header. Its groups are named after the columns, with `_` for a space. */
  headerlessRow?: RegExp;
  /** Whether to look for such rows in a line that follows the command. */
  mayHaveHeaderlessRows?: (text: string, command: string) => boolean;
  /** Returns the rows of a line that has no header and holds nothing else. No other reader is given such a line. */
  splitHeaderlessLine?: (text: string, command: string) => Cells[];
  /** The command to suggest when the table cannot be read. */
  jsonCommand: string;
  /** `isWholeTable` is false if the header is missing or a row could not be read. */
  read(rows: TableRow[], context: ReadContext, isWholeTable: boolean): void;
}

export type RowStatus = Pick<StatusFact, 'object' | 'conditions' | 'versions' | 'history' | 'details'>;

export const STATUS = '(?:True|False|Unknown)';
export const AGE = String.raw`(?:\d{1,4}[smhdy]){1,2}`;
export const VERSION = String.raw`v?\d[\w.+-]{0,100}`;
export const NAME = String.raw`(?:[a-z.]{1,60}/)?[a-z0-9][a-z0-9.-]{0,252}`;
export const GAP = String.raw`\s{1,200}`;
export const requiredCell = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`);
export const optionalCell = (pattern: string): RegExp => new RegExp(`^(?:${pattern})?$`);

/** With several kinds in one listing, `oc` prints a name as `kind/name`. */
export const getName = (cells: Cells): string => cells.NAME?.split('/').at(-1) ?? '';

interface TableTimes {
  /** One for each row. */
  times: Pick<StatusFact, 'at' | 'until' | 'precision'>[];
  isWatch: boolean;
  /** Set for a watch that stands between two dates. */
  watched?: Span;
  tableHash: string;
}

/**
 * Rows have no times. The shell's `date` output before a table dates it; `oc get --watch` needs one after it too. So
 * `use` is called only at the next date, or at the end of the input. `objects` has the key of each row's object.
 */
export function timeRows(
  rows: TableRow[],
  objects: string[],
  context: ReadContext,
  use: (table: TableTimes) => void,
): void {
  const from = context.lastDate;
  const tableHash = shortHash(JSON.stringify(rows.map(({ cells }) => cells)), 8);
  // A watch first lists each object once. From the first repeated object on, its rows are changes.
  const uniqueObjects = uniq(objects);
  const firstChange = objects.findIndex((object, index) => object !== uniqueObjects[index]);
  const isWatch = firstChange >= 0;
  context.onNextDateOrEnd.push((to) => {
    const watched = isWatch && from !== null && to !== null && to > from ? { from, to } : undefined;
    const duration = watched ? watched.to - watched.from : 0;
    if (watched)
      context.assume('Rows of a watch have no times; they are spread evenly between the date lines around them.');
    const times = rows.map((_row, index) => {
      const changeNumber = watched ? Math.max(0, index - firstChange + 1) : 0;
      const offset = Math.round((duration * changeNumber) / (rows.length - firstChange + 1));
      const at = from === null || (isWatch && !watched) ? null : from + offset;
      const until = watched && at !== null ? at : undefined;
      return { at, until, precision: changeNumber > 0 ? duration : SECOND };
    });
    use({ times, isWatch, watched, tableHash });
  });
}

export function emitStatusRows(rows: TableRow[], context: ReadContext, parseRow: (cells: Cells) => RowStatus): void {
  const statuses = rows.map(({ cells, line }) => ({ status: parseRow(cells), line }));
  const objects = statuses.map(({ status }) => status.object);
  timeRows(rows, objects, context, ({ times, watched, tableHash }) => {
    for (const [{ status, line }, timing] of zip(statuses, times))
      context.emit(line, { kind: 'status', via: 'text', ...timing, order: line, batch: tableHash, ...status });
    // The coverage of conditions is that of operators, about which a watch of nodes or pods says nothing.
    if (watched && !objects.some(findSubjectKind)) context.emitCoverage(rows[0]?.line ?? 1, 'conditions', watched);
  });
}

/** `oc` prints `<none>` where there is no value. */
export const readCell = (cell = ''): string => (cell === '<none>' ? '' : cell);

/** `1/2` gives 1 and 2. */
export function parseFraction(cell = ''): [number, number] {
  const [part = 0, whole = 0] = cell.split('/').map(Number);
  return [part, whole];
}

/** Takes labels such as `app=dns`. */
export function parseLabels(labels: string[]): Record<string, string> {
  const pairs = compact(labels.map(readCell)).map((label) => label.split('='));
  return Object.fromEntries(pairs.map(([key = '', value = '']) => [key, value]));
}

/** `--show-labels` adds the last column. Where spaces were collapsed, the ends of other cells may have run into it. */
export const parseLabelsCell = ({ LABELS }: Cells): Record<string, string> | undefined =>
  LABELS ? parseLabels(LABELS.slice(LABELS.lastIndexOf(' ') + 1).split(',')) : undefined;
