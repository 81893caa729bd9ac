// Measures and wraps the text of a picture. There is no layout engine, so widths are estimates.
import { estimateTextWidth, fitText } from '../../../shared/charts/text-width';
import { truncate } from '../../../shared/format/values';

export type Font = { size?: number; bold?: boolean };

export const FONT_SIZES = { verdict: 18, title: 15, body: 12, small: 11, tiny: 10 };

/** The width of an ordinary small letter of DejaVu Sans, in multiples of the font size. */
const LETTER_WIDTH = { regular: 0.62, bold: 0.72 };
/** No picture has room for more of one text, and a message can be megabytes long. */
const MAX_CHARACTERS = 2000;
const BREAK_AFTER = [' ', '-', '/'];

export const findLetterWidth = ({ size = FONT_SIZES.body, bold }: Font): number =>
  size * LETTER_WIDTH[bold ? 'bold' : 'regular'];

export const measureText = (text: string, font: Font): number => estimateTextWidth(text, findLetterWidth(font));

/** The longest start of the text that fits. */
function takeFitting(text: string, width: number, font: Font): string {
  let [start, used] = ['', 0];
  for (const character of text) {
    used += measureText(character, font);
    if (used > width) break;
    start += character;
  }
  return start;
}

/** Breaks after a space, a hyphen or a slash, and within a word only if that is longer than a line. */
export function wrapText(text: string, width: number, font: Font, maxLines: number): string[] {
  const lines: string[] = [];
  let rest = truncate(text, MAX_CHARACTERS).replace(/\s+/g, ' ').trim();
  while (rest && lines.length < maxLines - 1) {
    const fitting = takeFitting(rest, width, font);
    const lastBreak = Math.max(...BREAK_AFTER.map((character) => fitting.lastIndexOf(character)));
    const line = fitting === rest || lastBreak < 0 ? fitting : fitting.slice(0, lastBreak + 1);
    lines.push(line.trimEnd());
    rest = rest.slice(line.length).trimStart();
  }
  return rest ? [...lines, fitText(rest, width, findLetterWidth(font))] : lines;
}
