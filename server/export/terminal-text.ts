// Lays out text for a terminal: colours, wrapped lines, tables and sections.
import { escapeControlCharacters, replaceControlCharacters } from '../../shared/format/control-characters';
import { formatCount, formatNumber } from '../../shared/format/values';

const MAX_LINE_LENGTH = 110;
const ANSI_CODES = { bold: 1, dim: 2, critical: 31, clear: 32, warning: 33, info: 36, 'no-signal': 36 };

/** Applies a style, which may also be a finding's severity or a verdict's level. */
export type Paint = (style: keyof typeof ANSI_CODES, text: string) => string;

export function createPainter(useColour: boolean): Paint {
  return (style, text) => (useColour ? `\x1b[${ANSI_CODES[style]}m${text}\x1b[0m` : text);
}

/** Makes one line, in which input cannot move the cursor, change colours or reverse the text. */
export const toPrintable = (text: string): string => replaceControlCharacters(text.replace(/[\n\r\t]+/g, ' '));

export const formatJson = (value: unknown): string => `${escapeControlCharacters(JSON.stringify(value, null, 2))}\n`;

export function wrapText(text: string, firstIndent: string, laterIndent = firstIndent): string {
  const lines = [firstIndent];
  for (const word of toPrintable(text).split(' ')) {
    const line = lines.pop() ?? '';
    if (line === firstIndent || line === laterIndent) lines.push(line + word);
    else if (line.length + word.length < MAX_LINE_LENGTH) lines.push(`${line} ${word}`);
    else lines.push(line, laterIndent + word);
  }
  return lines.join('\n');
}

export const formatListItem = (text: string): string => wrapText(text, '  ', '    ');

/** Returns a table's lines, or none if it has no rows. Columns of numbers are aligned to the right. */
export function formatTable(header: string[], rows: (string | number)[][]): string[] {
  if (rows.length === 0) return [];
  const formatCell = (cell: string | number) => (typeof cell === 'number' ? formatNumber(cell) : toPrintable(cell));
  const cells = [header, ...rows].map((row) => row.map(formatCell));
  const widths = header.map((_, column) => cells.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0));
  const isNumeric = header.map((_, column) => rows.some((row) => typeof row[column] === 'number'));
  const padCell = (cell: string, column: number): string =>
    isNumeric[column] ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  return cells.map((row) => `  ${row.map(padCell).join('  ')}`.trimEnd());
}

/** An empty line, the title and the lines; or nothing if there are no lines. */
export const formatSection = (paint: Paint, title: string, lines: string[]): string =>
  lines.length > 0 ? `\n${paint('bold', title)}\n${lines.join('\n')}\n` : '';

export const formatOmitted = (count: number, noun: string): string[] =>
  count > 0 ? [`  … and ${formatCount(count, `more ${noun}`)}; --format json lists all.`] : [];
