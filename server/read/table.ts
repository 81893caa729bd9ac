// Cuts `oc get` output into cells. What the cells mean is in `table-kinds.ts`.
import { LIMITS, mebibytes } from './limits';
import type { LineReader, ReadContext } from './read-context';
import { TABLES, type Row, type Rows, type TableKind } from './table-kinds';
import { expandTabs } from './terminal';

const LONGEST_ROW = 20_000;
const FLATTENED = new RegExp(TABLES.map(({ header }) => `\\b${header} [a-z0-9<]`).join('|'));
const DAMAGED =
  /^\s*[a-z][a-z0-9./-]{0,252}\s+(?:\d\S{0,100}\s+(?:True|False|Unknown)\b|(?:(?:True|False|Unknown)\s+){1,3}\d{1,4}[smhd])/;

interface Header {
  kind: TableKind;
  text: string;
  titles: string[];
  /** Null once runs of spaces have collapsed. */
  starts: number[] | null;
}

/** The ways in which a row's columns may have survived. Only a way whose cells all look right is believed. */
function* cuts({ kind, text: header, titles, starts }: Header, text: string): Generator<Row> {
  const row = (cells: string[]): Row =>
    Object.fromEntries(titles.map((title, index) => [title, cells[index]?.trim() ?? '']));
  if (header.includes('|') && text.includes('|')) yield row(text.replace(/^\s*\|/, '').split('|'));
  if (header.includes('\t') && text.split('\t').length >= titles.length - 1) yield row(text.split('\t'));
  const spaced = expandTabs(text);
  if (starts?.every((start) => start === 0 || start >= spaced.length || spaced[start - 1] === ' '))
    yield row(starts.map((start, index) => spaced.slice(index && start, starts[index + 1])));
  // Without positions, a row is safe only if no cell is blank.
  const words = text.trim().split(/\s+/);
  const whole = titles.length - (kind.freeText.includes(titles.at(-1) ?? '') ? 1 : 0);
  if (words.length >= whole || words.length === 1)
    yield row([...words.slice(0, titles.length - 1), words.slice(titles.length - 1).join(' ')]);
}

/**
 * The tables of one text. A header holds until the next one or the next command, since a watch's rows are
 * interrupted by warnings, dates, remarks and wrapped messages. Rows up to the next date are handed on together.
 */
export class Tables {
  private header: Header | null = null;
  private readonly pending = new Map<TableKind, Rows>();
  private size = 0;
  /** No row was lost. */
  private whole = false;
  /** Other text has come since the last row. */
  private interrupted = false;
  /** Other text has come between rows. */
  private wrapped = false;
  private readonly lone: Rows = [];
  private lastLine = 0;
  /** How far apart rows stand: mail may put a blank line after each. */
  private spacing = 2;

  constructor(private readonly reading: ReadContext) {}

  /** At a command, and at the end. */
  close(): void {
    this.flush();
    this.header = null;
  }

  /** Another reader had the line. */
  interrupt(): void {
    this.interrupted = true;
  }

  readonly readHeaderOrRow: LineReader = (whole, line) => {
    if (whole.length > LONGEST_ROW) return false;
    const text = whole.replaceAll('**', '');
    return this.readHeader(text, line) || (this.header !== null && this.readRow(this.header, text, line));
  };

  /** Rows whose header grep cut off, or that ran into the text around them. Only full rows delimit themselves. */
  readonly readBareRows: LineReader = (text, line, reading) => {
    const before = reading.records;
    for (const kind of /True|False|Unknown/.test(text) ? TABLES : []) {
      for (const match of kind.bareRow ? text.matchAll(kind.bareRow) : []) {
        const rest = match.index < 100 ? text.slice(match.index + match[0].length, 4000) : '';
        this.add(kind, { MESSAGE: /^(?:\t| {2})/.test(rest) ? rest.trim() : '', ...match.groups }, line, rest);
      }
    }
    if (reading.records > before) return true;
    const kind = this.header?.kind;
    if (kind && !this.interrupted && kind.looksLikeRow.test(text.slice(0, 600))) return this.lose(kind, line);
    if (DAMAGED.test(text)) return this.lose(TABLES[0], line);
    const flattened = FLATTENED.exec(text)?.[0];
    const ranTogether = flattened && TABLES.find(({ header }) => flattened.startsWith(header));
    return ranTogether ? this.lose(ranTogether, line) : false;
  };

  private readHeader(text: string, line: number): boolean {
    if (text.length > 1000 || !/^[\s|]*[A-Z][A-Z\s|-]+$/.test(text)) return false;
    const spaced = expandTabs(text);
    const titles = [...spaced.matchAll(/(?:LAST|FIRST) SEEN|[A-Z][A-Z-]*/g)];
    const kind = TABLES.find(({ header }) => ` ${titles.join(' ')} `.includes(` ${header} `));
    if (!kind) return false;
    this.close();
    const starts = /\S {2,}\S/.test(spaced) ? titles.map(({ index }) => index) : null;
    this.header = { kind, text, titles: titles.map(String), starts };
    [this.whole, this.interrupted, this.wrapped, this.lastLine, this.spacing] = [true, false, false, line, 2];
    this.reading.untilClock.push(() => this.flush());
    return this.reading.record(kind.format, 0);
  }

  private readRow(header: Header, text: string, line: number): boolean {
    const { kind } = header;
    if (/^[\s|:-]*$/.test(text)) return true;
    for (const row of cuts(header, text)) {
      if (!Object.entries(kind.cells).every(([title, pattern]) => pattern.test(row[title] ?? ''))) continue;
      // Rows of oc are padded to the last column, but mail and chat take that off.
      const padded = text.endsWith(' '.repeat(16));
      // Blank cells at the very end of the text are likelier to be cut off.
      if (line === this.reading.unendedLine && row[kind.lastCell] === '' && !padded)
        return line - this.lastLine <= this.spacing && this.lose(kind, line);
      if (Object.values(row).filter(Boolean).length === 1 && !padded) {
        if (this.lone.push({ row, line }) > 100) this.placeLone(kind);
      } else {
        this.wrapped ||= this.interrupted;
        this.placeLone(kind, row.NAME);
        this.add(kind, row, line, text);
        [this.interrupted, this.spacing, this.lastLine] = [false, line - this.lastLine, line];
      }
      return true;
    }
    return false;
  }

  /** A lone word is an operator with no status, or else prose or a wrapped message. Rows are sorted, which tells. */
  private placeLone(kind: TableKind, next = ''): void {
    for (const { row, line } of this.lone.splice(0)) {
      const [previous = '', name = ''] = [this.pending.get(kind)?.at(-1)?.row.NAME, row.NAME];
      const fits = next > previous ? name < next : !this.wrapped && line - this.lastLine <= this.spacing;
      if (name > previous && fits) {
        this.add(kind, row, line, name);
        this.lastLine = line;
      } else this.reading.ignore(line);
    }
  }

  private lose(kind: TableKind, line: number): true {
    [this.whole, this.spacing, this.lastLine] = [false, line - this.lastLine, line];
    const cause = 'this row has lost its columns or its end, and a blank cell cannot be placed';
    return this.reading.skip(line, `${cause}. Attach the output of: ${kind.command}`);
  }

  private add(kind: TableKind, row: Row, line: number, text: string): void {
    const { reading, pending } = this;
    if (pending.size === 0) reading.untilClock.push(() => this.flush());
    if ((this.size += text.length + 200) > LIMITS.documentSize)
      reading.refuse(line, `a table is larger than ${mebibytes(LIMITS.documentSize)}`);
    (pending.get(kind) ?? pending.set(kind, []).get(kind))?.push({ row, line });
    reading.record(kind.format);
  }

  private flush(): void {
    if (this.header) this.placeLone(this.header.kind);
    for (const [kind, rows] of this.pending) kind.read(rows, this.reading, this.whole && kind === this.header?.kind);
    this.pending.clear();
    this.size = 0;
  }
}
