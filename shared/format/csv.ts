export type Cell = string | number | null;

/** A spreadsheet runs text that begins like a formula. An apostrophe before it keeps it text. */
const cellOf = (cell: Cell): string =>
  typeof cell === 'string'
    ? `"${cell.replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r])/, "'").replaceAll('"', '""')}"`
    : String(cell ?? '');

/** With a byte order mark, without which Excel does not read UTF-8. */
export const toCsv = (rows: readonly (readonly Cell[])[]): string =>
  `\ufeff${rows.map((row) => `${row.map(cellOf).join(',')}\r\n`).join('')}`;
