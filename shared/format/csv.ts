// Writes tables as comma-separated values that a spreadsheet opens safely.
import { replaceControlCharacters } from './control-characters';

export type Cell = string | number | null;

/** A spreadsheet would run text that begins like a formula, so such text gets an apostrophe in front. */
function formatCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  return `"${replaceControlCharacters(cell)
    .replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r])/, "'")
    .replaceAll('"', '""')}"`;
}

/** The text begins with a byte order mark, without which Excel does not read it as UTF-8. */
export const toCsv = (rows: readonly (readonly Cell[])[]): string =>
  `\ufeff${rows.map((row) => `${row.map(formatCell).join(',')}\r\n`).join('')}`;
