/** A whole number with its thousands set off. `toLocaleString` takes 25 ms to start, in a page and in a command. */
export const showNumber = (n: number): string => String(n).replace(/\B(?=(?:\d{3})+$)/g, ',');

export const count = (n: number, noun: string, plural = `${noun}s`): string =>
  `${showNumber(n)} ${n === 1 ? noun : plural}`;

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

/** `a, b and c`, or `a, b and 4 more`. */
export function listOf(names: readonly string[], most = 3): string {
  const shown = names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : (shown[0] ?? '');
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A 53-bit FNV-style hash in two lanes. It tells records apart; it is no defence against a forger. */
export function hash(text: string): number {
  let low = 0x811c9dc5 | 0;
  let high = 0x9e3779b9 | 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul((high << 5) | (high >>> 27), 0x85ebca6b) ^ code;
  }
  low = Math.imul(low ^ (low >>> 15) ^ high, 0xc2b2ae35);
  high = Math.imul(high ^ (high >>> 13) ^ (low >>> 7), 0x27d4eb2f);
  return (high >>> 11) * 2 ** 32 + ((low ^ (low >>> 16)) >>> 0);
}

const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyz';

/** The hash's last digits in base 36. `toString(36)` takes ten times as long, and a body has hundreds of fields. */
export function shortHash(text: string, length: number): string {
  let digits = '';
  for (let rest = hash(text); digits.length < length;) {
    const next = Math.floor(rest / 36);
    digits = DIGITS.charAt((rest - next * 36) | 0) + digits;
    rest = next;
  }
  return digits;
}

/** Whether `text` is the pattern, where `*` stands for anything. No backtracking, whatever the pattern. */
export function matchesGlob(pattern: string, text: string): boolean {
  const [head = '', ...rest] = pattern.split('*');
  const tail = rest.pop();
  if (tail === undefined) return text === head;
  if (!text.startsWith(head)) return false;
  let position = head.length;
  for (const part of rest) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - tail.length >= position && text.endsWith(tail);
}

export interface Filter {
  include: string[];
  exclude: string[];
}

/** `kube-*, !kube-proxy`: terms apart by commas or spaces. A term without `*` matches any part of a name. */
export function parseFilter(text = ''): Filter {
  const terms = text.toLowerCase().split(/[\s,]+/);
  const globs = (some: string[]): string[] => some.filter(Boolean).map((t) => (t.includes('*') ? t : `*${t}*`));
  return {
    include: globs(terms.filter((term) => !/^[!-]/.test(term))),
    exclude: globs(terms.filter((term) => /^[!-]/.test(term)).map((term) => term.slice(1))),
  };
}

export function passes({ include, exclude }: Filter, name: string): boolean {
  const matches = (glob: string): boolean => matchesGlob(glob, name.toLowerCase());
  return (include.length === 0 || include.some(matches)) && !exclude.some(matches);
}
