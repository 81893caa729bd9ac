import { formatNumber } from '../../shared/format/words';

const WIDTH = 110;
const STYLES = { bold: 1, dim: 2, critical: 31, clear: 32, warning: 33, info: 36, 'no-signal': 36 };

export type Paint = (style: keyof typeof STYLES, text: string) => string;

export const createPainter =
  (colour: boolean): Paint =>
  (style, text) =>
    colour ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;

/** Input must not be able to move the cursor, recolour the screen or turn the text around. */
export const toPrintable = (text: string): string =>
  text.replace(/[\n\r\t]+/g, ' ').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

export function wrap(text: string, first: string, rest = ' '.repeat(first.length)): string {
  const lines = [first];
  for (const word of toPrintable(text).split(' ')) {
    const line = lines.pop() ?? '';
    const fresh = line === first || line === rest;
    lines.push(
      ...(fresh ? [line + word] : line.length + word.length < WIDTH ? [`${line} ${word}`] : [line, rest + word]),
    );
  }
  return lines.join('\n');
}

/** Numbers align to the right. */
export function table(rows: (string | number)[][]): string[] {
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === 'number' ? formatNumber(cell) : toPrintable(cell))),
  );
  const widths =
    cells[0]?.map((_, column) => cells.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0)) ?? [];
  const numeric = widths.map((_, column) => rows.some((row) => typeof row[column] === 'number'));
  return cells.map((row) =>
    `  ${row.map((cell, column) => (numeric[column] ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0))).join('  ')}`.trimEnd(),
  );
}

export const section = (paint: Paint, title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', paint('bold', title), ...lines] : [];
