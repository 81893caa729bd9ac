// Draws an SVG picture from top to bottom without a browser. Every length is in pixels.
import { PALETTES, TONES, type Palette } from '../../../shared/charts/palette';
import { fitText } from '../../../shared/charts/text-width';
import { escapeXml, xmlElement, type XmlAttributes } from '../xml';
import { FONT_SIZES, findLetterWidth, wrapText, type Font } from './text-layout';

export const WIDTH = 900;
export const MARGIN = 20;
export const RIGHT = WIDTH - MARGIN;

/** In multiples of the font size. `middleToBaseline` centres a line of text on a height. */
const LINE = { height: 1.4, middleToBaseline: 0.36 };
const DEFAULT_MAX_LINES = 3;

/** Text that is wider than `maxWidth`, by default the space up to the margin, ends in an ellipsis. */
export type TextStyle = Font & { fill?: string; anchor?: 'start' | 'middle' | 'end'; maxWidth?: number };

export const findLineHeight = ({ size = FONT_SIZES.body }: Font): number => Math.round(size * LINE.height);

const round = (pixels: number): number => Math.round(pixels * 10) / 10;

export class SvgCanvas {
  /** How far down the picture has been drawn. */
  y = MARGIN;
  readonly colours: Palette;
  readonly tones: (typeof TONES)['light'];
  readonly captionStyle: TextStyle;
  private readonly elements: string[] = [];

  constructor(theme: string | undefined) {
    const scheme = theme === 'dark' ? 'dark' : 'light';
    this.colours = PALETTES[scheme];
    this.tones = TONES[scheme];
    this.captionStyle = { size: FONT_SIZES.small, fill: this.colours.dim };
  }

  addElement(name: string, attributes: XmlAttributes, ...children: string[]): void {
    this.elements.push(xmlElement(name, attributes, ...children));
  }

  /** `x` and `y` are the path's origin. Without a `fill` it is only stroked. */
  drawPath(x: number, y: number, path: string, attributes: XmlAttributes): void {
    const transform = `translate(${round(x)} ${round(y)})`;
    if (path) this.addElement('path', { d: path, fill: 'none', ...attributes, transform });
  }

  /** Draws one line of text whose middle is at the height `y`. */
  drawText(x: number, y: number, text: string, style: TextStyle = {}): void {
    const { size = FONT_SIZES.body, fill = this.colours.text, bold, anchor = 'start' } = style;
    const { maxWidth = anchor === 'end' ? x - MARGIN : RIGHT - x } = style;
    const font = { 'font-size': size, 'font-weight': bold ? 'bold' : undefined };
    const position = { x: round(x), y: round(y + size * LINE.middleToBaseline), 'text-anchor': anchor };
    if (text)
      this.addElement(
        'text',
        { ...position, fill, ...font },
        escapeXml(fitText(text, maxWidth, findLetterWidth(style))),
      );
  }

  drawParagraph(text: string, style: TextStyle & { x?: number; maxLines?: number } = {}): void {
    const { x = MARGIN, maxLines = DEFAULT_MAX_LINES, maxWidth = RIGHT - x } = style;
    const lineHeight = findLineHeight(style);
    for (const line of wrapText(text, maxWidth, style, maxLines)) {
      this.drawText(x, this.y + lineHeight / 2, line, style);
      this.y += lineHeight;
    }
  }

  drawHeading(title: string, captions: string[]): void {
    this.drawParagraph(title, { size: FONT_SIZES.title, bold: true, maxLines: 1 });
    for (const caption of captions) this.drawParagraph(caption, this.captionStyle);
  }

  toSvg(title: string): string {
    const size = { width: WIDTH, height: Math.ceil(this.y + MARGIN) };
    const frame = { xmlns: 'http://www.w3.org/2000/svg', ...size, viewBox: `0 0 ${size.width} ${size.height}` };
    return xmlElement(
      'svg',
      { ...frame, role: 'img', 'font-family': 'DejaVu Sans, Verdana, sans-serif' },
      xmlElement('title', {}, escapeXml(title)),
      xmlElement('rect', { ...size, fill: this.colours.page }),
      this.elements.join(''),
    );
  }
}
