// The colours of the pages, their charts and the exported pictures. Each text colour meets WCAG AA on its background.

/** `page` is a card, `backdrop` lies behind the cards, and `band` is a heading or a quote within one. */
const SURFACES = {
  light: { page: '#ffffff', backdrop: '#f5f6f8', band: '#f1f3f6', grid: '#e2e5ea', outline: '#c9ced6' },
  dark: { page: '#151920', backdrop: '#0d1015', band: '#1d222b', grid: '#282e39', outline: '#414a59' },
};

/** `dim` is for secondary text. The others are the colours of states where they are written or drawn as an icon. */
const TEXTS = {
  light: {
    text: '#151922',
    dim: '#5c6574',
    link: '#1759a8',
    critical: '#c22727',
    warning: '#8a5200',
    clear: '#1f7547',
  },
  dark: { text: '#edf0f5', dim: '#959fae', link: '#9cc5fa', critical: '#ff8f8a', warning: '#f2c063', clear: '#72cc9a' },
};

/** `fine` is the line of healthy time, `writes` fills a bar of writes, `fight` one of a fight or a loop, and `caution` a warning's icon. */
const MARKS = {
  light: { fine: '#689b80', writes: '#8490a1', fight: '#6a3dc4', caution: '#c07a00' },
  dark: { fine: '#4a765e', writes: '#687385', fight: '#bda6ff', caution: '#e8b04a' },
};

/** What a bar on a timeline can mean, worst first, each with the colour in which it is written beside a row. */
export const TONE_TEXTS = {
  unavailable: 'critical',
  degraded: 'warning',
  fight: 'fight',
  unknown: 'fight',
  progressing: 'link',
  notice: 'warning',
  done: 'clear',
  neutral: 'dim',
} as const;
export type Tone = keyof typeof TONE_TEXTS;

const TONES_WORST_FIRST = Object.keys(TONE_TEXTS);
/** A worse tone has a lower rank. */
export const rankTone = (tone: Tone): number => TONES_WORST_FIRST.indexOf(tone);

type ToneColours = Record<Tone, { fill: string; edge: string; label: string }>;

export const TONES: Record<'light' | 'dark', ToneColours> = {
  light: {
    unavailable: { fill: '#cf2f2f', edge: '#cf2f2f', label: '#ffffff' },
    degraded: { fill: '#f6bd4f', edge: '#e0a12a', label: '#3d2600' },
    progressing: { fill: '#d5e6fb', edge: '#4c8fe0', label: '#1759a8' },
    fight: { fill: '#6a3dc4', edge: '#6a3dc4', label: '#ffffff' },
    notice: { fill: '#fdf3dc', edge: '#d9a441', label: '#7a4800' },
    unknown: { fill: '#ece5fb', edge: '#8f6fd6', label: '#542ba6' },
    neutral: { fill: '#e2e6ec', edge: '#b4bcc8', label: '#414a59' },
    done: { fill: '#e1f2e8', edge: '#8dbfa3', label: '#1b6a40' },
  },
  dark: {
    unavailable: { fill: '#f4706b', edge: '#f4706b', label: '#220404' },
    degraded: { fill: '#e8b04a', edge: '#e8b04a', label: '#261800' },
    progressing: { fill: '#1f3a5e', edge: '#5b96de', label: '#b4d4fc' },
    fight: { fill: '#bda6ff', edge: '#bda6ff', label: '#1c0f3d' },
    notice: { fill: '#33290f', edge: '#a8812f', label: '#f2c063' },
    unknown: { fill: '#33285a', edge: '#9b82e6', label: '#d6c8ff' },
    neutral: { fill: '#2a313d', edge: '#4d5768', label: '#c6cdd8' },
    done: { fill: '#1b3528', edge: '#3f6f54', label: '#8fdcb0' },
  },
};

export const PALETTES = {
  light: { ...SURFACES.light, ...TEXTS.light, ...MARKS.light },
  dark: { ...SURFACES.dark, ...TEXTS.dark, ...MARKS.dark },
};
export type Palette = (typeof PALETTES)['light'];
