// Cuts `oc get` output into cells. What the cells mean is in `table-kinds.ts`.
import type { Block, LineReader, Opener, Reading } from './reading';
import { TABLES, type Row, type TableKind } from './table-kinds';

const PROMPT =
  /^(?:[^\s$#%>]{1,100}(?: [^\s$#%>]{1,100})? ?)?[$#%>] (?=(?:oc|kubectl|jq|date|watch|cat|curl|z?grep|while|\.\/\S+)\b)/;

/** The command on a line that begins with a shell prompt. */
export const commandIn = (text: string): string | undefined => {
  const prompt = PROMPT.exec(text.trimStart());
  return prompt ? text.trimStart().slice(prompt[0].length, 2000) : undefined;
};

function expandTabs(text: string): string {
  return text.split('\t').reduce((done, part) => done.padEnd((Math.floor(done.length / 8) + 1) * 8) + part);
}

/** The ways in which a row's columns may have survived. Only a way whose cells all look right is believed. */
function* cuts(header: string, text: string, kind: TableKind): Generator<Row> {
  const titles = [...expandTabs(header).matchAll(/LAST SEEN|[A-Z][A-Z-]*/g)];
  const row = (cells: string[]): Row =>
    Object.fromEntries(titles.map((title, index) => [title[0], cells[index]?.trim() ?? '']));
  if (header.trimStart().startsWith('|')) yield row(text.trim().slice(1).split('|'));
  if (header.includes('\t') && text.split('\t').length >= titles.length - 1) yield row(text.split('\t'));
  const spaced = expandTabs(text);
  const starts = titles.map((title) => title.index);
  const aligned = starts.every((start) => start === 0 || start >= spaced.length || spaced[start - 1] === ' ');
  if (aligned && /\S {2,}\S/.test(expandTabs(header)))
    yield row(starts.map((start, index) => spaced.slice(start, starts[index + 1])));
  // Without positions, a row is safe only if no cell is blank.
  const words = text.trim().split(/\s+/);
  const whole = titles.length - (kind.freeText.includes(titles.at(-1)?.[0] ?? '') ? 1 : 0);
  if (words.length >= whole)
    yield row([...words.slice(0, titles.length - 1), words.slice(titles.length - 1).join(' ')]);
}

class Table implements Block {
  private readonly rows: { row: Row; line: number }[] = [];
  private started = false;
  private whole = true;

  constructor(
    private readonly reading: Reading,
    private readonly kind: TableKind,
    private readonly header: string,
  ) {}

  take(text: string, line: number): string | null {
    const first = !this.started;
    this.started = true;
    if ((first && text === this.header) || /^[\s|:-]*$/.test(text)) return null;
    if (commandIn(text) !== undefined || text.length > 20_000) return text;
    for (const row of cuts(this.header, text, this.kind)) {
      const valid = Object.entries(this.kind.cells).every(([title, pattern]) => pattern.test(row[title] ?? ''));
      // Name-only rows are real, but a lone word after the table is not one of them.
      const lone = !/\s/.test(text) && text < (this.rows.at(-1)?.row.NAME ?? '');
      if (!valid || lone) continue;
      this.rows.push({ row, line });
      return null;
    }
    if (!this.kind.looksLikeRow.test(text.slice(0, 600))) return text;
    this.whole = false;
    this.reading.skip(
      line,
      `this row has lost its columns or its end, and a blank cell cannot be placed. Attach the output of: ${this.kind.command}`,
    );
    return null;
  }

  end(): void {
    this.reading.record(this.kind.format, this.rows.length);
    this.kind.read(this.rows, this.reading, this.whole);
  }
}

export const openTable: Opener = (text, reading) => {
  if (text.length > 1000 || !/^[\s|]*[A-Z][A-Z\s|-]+$/.test(text)) return null;
  const titles = ` ${text.replace(/[\s|]+/g, ' ').trim()} `;
  const kind = TABLES.find(({ header }) => titles.includes(` ${header} `));
  return kind ? new Table(reading, kind, text) : null;
};

const waiting = new WeakMap<Reading, Map<TableKind, { row: Row; line: number }[]>>();

/** Rows whose header grep cut off, or that ran into the text around them. Only rows with no blank cell delimit themselves. */
export const readBareRows: LineReader = (text, line, reading) => {
  if (!/True|False|Unknown/.test(text)) return false;
  const before = reading.records;
  for (const kind of TABLES) {
    for (const match of kind.bareRow ? text.matchAll(kind.bareRow) : []) {
      const pending = waiting.get(reading) ?? new Map<TableKind, { row: Row; line: number }[]>();
      if (pending.size === 0) {
        // Rows up to the next date are one table, so that the rows of a filtered watch keep their order.
        reading.untilClock.push(() => {
          for (const [each, rows] of pending) each.read(rows, reading, false);
          pending.clear();
        });
      }
      const rest = text.slice(match.index + match[0].length, match.index + 4000);
      const rows = pending.get(kind) ?? [];
      rows.push({ row: { MESSAGE: /^ {2,}\S/.test(rest) ? rest.trim() : '', ...match.groups }, line });
      waiting.set(reading, pending.set(kind, rows));
      reading.record(kind.format);
    }
  }
  if (reading.records > before) return true;
  const damaged =
    /^[a-z][a-z0-9-]{0,252}\s+(?:\d\S{0,100}\s+)?(?:(?:True|False|Unknown)\s+){1,2}\d{1,4}[smhd]\w{0,6}(?:\s|$)/.test(
      text,
    );
  return (
    damaged &&
    reading.skip(
      line,
      'without its header, the blank cells of this row cannot be placed. Attach the output of: oc get co -o json',
    )
  );
};
