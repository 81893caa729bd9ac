// Splits `oc get` output into cells. What the cells mean is in `server/read/oc`.
import { mapKeys } from 'es-toolkit';
import { LIMITS } from '../io/read-limits';
import { OPERATOR_TABLE, TABLE_KINDS } from '../oc/oc-get-tables';
import type { Cells, TableKind, TableRow } from '../oc/table-rows';
import type { ReadContext } from '../read-context';
import { MAX_ROW_LENGTH, expandTabs } from './pasted-text';

const HEADER_LINE = /^[\s|]*[A-Z][A-Z\s|-]+$/;
const COLUMN_TITLE =
  /(?:LAST|FIRST) SEEN|NOMINATED NODE|READINESS GATES|NODE SELECTOR|MIN AVAILABLE|MAX UNAVAILABLE|ALLOWED DISRUPTIONS|[A-Z][A-Z-]*/g;
const FIRST_TITLE = /^NAME(?:SPACE)?$/;
const COLUMN_GAP = /\S {2,}\S/;
const LEADING_GAP = /^(?:\t| {2})/;
const LEADING_PIPE = /^\s*\|/;
/** Matches the spaces between cells, but not those within `3 (5m ago)` or `False (MissingEndpoints)`. */
const SPACES_BETWEEN_CELLS = /(?! \(\w{1,12} ago\)| ago\)|(?<=False|Unknown) \(\w{1,80}\))\s+/;
const BLANK_OR_MARKDOWN_RULE = /^[\s|:-]*$/;
/** Matches a header that runs on into its first row, because the line breaks were lost. */
const FLATTENED_TABLE = new RegExp(TABLE_KINDS.map(({ header }) => `\\b${header} [a-z0-9<]`).join('|'));
/** Matches the remains of a row of `oc get co`, such as `dns 4.16.3 True` or `dns True False 5m`. */
const DAMAGED_OPERATOR_ROW =
  /^\s*[a-z][a-z0-9./-]{0,252}\s+(?:\d\S{0,100}\s+(?:True|False|Unknown)\b|(?:(?:True|False|Unknown)\s+){1,3}\d{1,4}[smhd])/;
/** `oc` pads blank cells up to the last column, though mail and chat remove that. */
const BLANK_CELL_PADDING = ' '.repeat(16);
const MAX_HEADER_LENGTH = 1000;
/** The start of a line is enough to tell whether it was meant as a row. */
const ROW_START_LENGTH = 600;
/** A row that starts further into its line ran into other text, so what follows it is not its message. */
const MAX_ROW_OFFSET = 100;
const MAX_NAME_ONLY_ROWS = 100;
/** The memory that a parsed row takes beside its text. */
const ROW_OVERHEAD_BYTES = 200;

interface Header {
  kind: TableKind;
  text: string;
  titles: string[];
  /** The column at which each title starts, or null if repeated spaces were collapsed. */
  starts: number[] | null;
}

/** Yields each way to split a row: at pipes, at tabs, by position and at spaces. The caller checks the cells. */
function* listRowSplits({ kind, text: headerText, titles, starts }: Header, text: string): Generator<Cells> {
  const toCells = (values: string[]): Cells =>
    Object.fromEntries(titles.map((title, index) => [title, values[index]?.trim() ?? '']));
  const lastIndex = titles.length - 1;
  if (headerText.includes('|') && text.includes('|')) yield toCells(text.replace(LEADING_PIPE, '').split('|'));
  if (headerText.includes('\t') && text.split('\t').length >= lastIndex) yield toCells(text.split('\t'));
  const expanded = expandTabs(text);
  if (starts?.every((start) => start === 0 || start >= expanded.length || expanded[start - 1] === ' '))
    yield toCells(starts.map((start, index) => expanded.slice(index === 0 ? 0 : start, starts[index + 1])));
  // Without positions, a row can be split safely only if no cell is blank.
  const words = text.trim().split(SPACES_BETWEEN_CELLS);
  const minWords = titles[lastIndex] === kind.freeTextColumn ? lastIndex : titles.length;
  if (words.length >= minWords || words.length === 1)
    yield toCells([...words.slice(0, lastIndex), words.slice(lastIndex).join(' ')]);
}

/**
 * Reads the tables of one text. A header holds until the next header or command, since warnings, dates, remarks and
 * wrapped messages interrupt the rows of a watch. All the rows up to the next date are read together.
 */
export class TableSplitter {
  private header: Header | null = null;
  private readonly pendingRows = new Map<TableKind, TableRow[]>();
  private pendingBytes = 0;
  /** Lines of one word, which are either operators without a status, or prose, or the end of a wrapped message. */
  private readonly nameOnlyRows: TableRow[] = [];
  private hasLostRows = false;
  private hasTextSinceLastRow = false;
  private hasTextBetweenRows = false;
  private lastRowLine = 0;
  /** How many lines apart the rows stand. Mail may put a blank line after each. */
  private rowSpacing = 2;

  constructor(private readonly context: ReadContext) {}

  close(): void {
    this.flush();
    this.header = null;
  }

  /** Notes that a line was no part of the table. */
  interrupt(): void {
    this.hasTextSinceLastRow = true;
  }

  readHeaderOrRow(fullText: string, line: number): boolean {
    if (fullText.length > MAX_ROW_LENGTH) return false;
    const text = fullText.replaceAll('**', '');
    if (this.readHeader(text, line) || (this.header !== null && this.readRow(this.header, text, line))) return true;
    return TABLE_KINDS.some((kind) => this.readHeaderlessLine(kind, text, line));
  }

  /** Reads rows whose header grep removed, or that ran into other text. That works only if no cell is blank. */
  readHeaderlessRows(text: string, line: number): boolean {
    const recordsBefore = this.context.records;
    for (const kind of TABLE_KINDS.filter((table) => table.mayHaveHeaderlessRows?.(text, this.context.command))) {
      for (const { 0: row, index, groups } of kind.headerlessRow ? text.matchAll(kind.headerlessRow) : []) {
        const rest = index < MAX_ROW_OFFSET ? text.slice(index + row.length, LIMITS.conditionMessageLength) : '';
        const cells = mapKeys(groups ?? {}, (_cell, title) => String(title).replaceAll('_', ' '));
        this.addRow(kind, { cells: { MESSAGE: LEADING_GAP.test(rest) ? rest.trim() : '', ...cells }, line }, rest);
      }
    }
    if (this.context.records > recordsBefore) return true;
    const openKind = this.hasTextSinceLastRow ? undefined : this.header?.kind;
    if (openKind?.damagedRow.test(text.slice(0, ROW_START_LENGTH))) return this.skipRow(openKind, line);
    if (DAMAGED_OPERATOR_ROW.test(text)) return this.skipRow(OPERATOR_TABLE, line);
    const flattened = FLATTENED_TABLE.exec(text)?.[0];
    const flattenedKind = TABLE_KINDS.find(({ header }) => flattened?.startsWith(header));
    return flattenedKind ? this.skipRow(flattenedKind, line) : false;
  }

  private readHeaderlessLine(kind: TableKind, text: string, line: number): boolean {
    const rows = kind.splitHeaderlessLine?.(text, this.context.command) ?? [];
    for (const cells of rows) this.addRow(kind, { cells, line }, cells.MESSAGE ?? text);
    return rows.length > 0;
  }

  private readHeader(text: string, line: number): boolean {
    if (text.length > MAX_HEADER_LENGTH || !HEADER_LINE.test(text)) return false;
    const expanded = expandTabs(text);
    const titles = [...expanded.matchAll(COLUMN_TITLE)];
    const kind = TABLE_KINDS.find(({ header }) => ` ${titles.join(' ')} `.includes(` ${header} `));
    // The header of any other table ends this one too, as in `oc get all`.
    if (kind || (titles.length > 1 && FIRST_TITLE.test(String(titles[0])))) this.close();
    if (!kind) return false;
    const starts = COLUMN_GAP.test(expanded) ? titles.map(({ index }) => index) : null;
    this.header = { kind, text, titles: titles.map(String), starts };
    this.hasLostRows = this.hasTextSinceLastRow = this.hasTextBetweenRows = false;
    this.lastRowLine = line;
    this.rowSpacing = 2;
    this.context.onNextDateOrEnd.push(() => this.flush());
    return this.context.acceptRecords(kind.format, 0);
  }

  private readRow(header: Header, text: string, line: number): boolean {
    const { kind } = header;
    if (BLANK_OR_MARKDOWN_RULE.test(text)) return true;
    const isPadded = text.endsWith(BLANK_CELL_PADDING);
    for (const cells of listRowSplits(header, text)) {
      if (!Object.entries(kind.cellPatterns).every(([title, pattern]) => pattern.test(cells[title] ?? ''))) continue;
      // Blank cells at the very end of the input are more likely cut off than blank.
      if (line === this.context.unterminatedLine && cells[kind.lastNeededColumn] === '' && !isPadded)
        return line - this.lastRowLine <= this.rowSpacing && this.skipRow(kind, line);
      if (Object.values(cells).filter(Boolean).length === 1 && !isPadded) {
        this.nameOnlyRows.push({ cells, line });
        if (this.nameOnlyRows.length > MAX_NAME_ONLY_ROWS) this.resolveNameOnlyRows(kind);
        return true;
      }
      this.hasTextBetweenRows ||= this.hasTextSinceLastRow;
      this.hasTextSinceLastRow = false;
      this.resolveNameOnlyRows(kind, cells.NAME);
      this.addRow(kind, { cells, line }, text);
      this.moveToRow(line);
      return true;
    }
    return false;
  }

  /** Rows are sorted by name, so a single word counts as a row if it fits the order. */
  private resolveNameOnlyRows(kind: TableKind, nextName = ''): void {
    for (const row of this.nameOnlyRows.splice(0)) {
      const name = row.cells.NAME ?? '';
      const previousName = this.pendingRows.get(kind)?.at(-1)?.cells.NAME ?? '';
      const followsLastRow = !this.hasTextBetweenRows && row.line - this.lastRowLine <= this.rowSpacing;
      if (name > previousName && (nextName > previousName ? name < nextName : followsLastRow)) {
        this.addRow(kind, row, name);
        this.lastRowLine = row.line;
      } else this.context.ignore(row.line);
    }
  }

  private moveToRow(line: number): void {
    this.rowSpacing = line - this.lastRowLine;
    this.lastRowLine = line;
  }

  private skipRow(kind: TableKind, line: number): true {
    this.hasLostRows = true;
    this.moveToRow(line);
    const cause = 'this row has lost its columns or its end, and a blank cell cannot be placed';
    return this.context.skip(line, `${cause}. Attach the output of: ${kind.jsonCommand}`);
  }

  private addRow(kind: TableKind, row: TableRow, text: string): void {
    const { context, pendingRows } = this;
    if (pendingRows.size === 0) context.onNextDateOrEnd.push(() => this.flush());
    this.pendingBytes += text.length + ROW_OVERHEAD_BYTES;
    context.checkSize(row.line, 'a table', this.pendingBytes, LIMITS.documentBytes);
    if (!pendingRows.has(kind)) pendingRows.set(kind, []);
    pendingRows.get(kind)?.push(row);
    context.acceptRecords(kind.format);
  }

  private flush(): void {
    const { header, context } = this;
    if (header) this.resolveNameOnlyRows(header.kind);
    for (const [kind, rows] of this.pendingRows) kind.read(rows, context, !this.hasLostRows && kind === header?.kind);
    this.pendingRows.clear();
    this.pendingBytes = 0;
  }
}
