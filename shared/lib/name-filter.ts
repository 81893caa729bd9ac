// Matches names against the filters that users type, such as `kube-*, !kube-proxy` or `=oc`.

/** `*` stands for any text. A regular expression is avoided, since a user's pattern could make it very slow. */
export const matchesGlob = (pattern: string, text: string): boolean => matchesAroundWildcards(pattern.split('*'), text);

/** Whether the text is made of these parts, with any text between each two. */
export function matchesAroundWildcards([head = '', ...middle]: readonly string[], text: string): boolean {
  const tail = middle.pop();
  if (tail === undefined) return text === head;
  if (!text.startsWith(head)) return false;
  let position = head.length;
  for (const part of middle) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - tail.length >= position && text.endsWith(tail);
}

/** A term that is one whole name, in which case matters and `*` is an ordinary character. */
export type ExactTerm = { name: string; isExcluded: boolean };

/** The names that some terms match. The globs are in lower case. */
export type NameSet = { globs: string[]; names: string[] };
export type NameFilter = { include: NameSet; exclude: NameSet };

/** Commas or spaces separate terms, except within the quotes of an exact term, where `\` escapes the next character. */
const TERM = /[!-]?="(?:[^"\\]|\\.)*"(?![^\s,])|[^\s,]+/gs;
const EXACT_TERM = /^(?<sign>[!-]?)=(?:"(?<quoted>(?:[^"\\]|\\.)*)"|(?<bare>.+))$/s;
const EXCLUDING_SIGN = /^[!-]/;
const NEEDS_NO_QUOTES = /^[^\s,"]+$/;

/** Gives the term for exactly this name, as in `=oc` or `="my program"`. */
export function formatExactTerm(name: string, isExcluded = false): string {
  const value = NEEDS_NO_QUOTES.test(name) ? name : `"${name.replace(/["\\]/g, '\\$&')}"`;
  return `${isExcluded ? '!' : ''}=${value}`;
}

/** Separates a filter's exact terms from its patterns, which stay as they were typed. */
export function splitFilterTerms(text = ''): { exact: ExactTerm[]; patterns: string[] } {
  const exact: ExactTerm[] = [];
  const patterns: string[] = [];
  for (const term of text.match(TERM) ?? []) {
    const { sign, quoted, bare } = EXACT_TERM.exec(term)?.groups ?? {};
    const name = quoted?.replace(/\\(.)/gs, '$1') ?? bare;
    if (name === undefined) patterns.push(term);
    else exact.push({ name, isExcluded: Boolean(sign) });
  }
  return { exact, patterns };
}

/** `!` or `-` excludes what a term matches. A pattern without `*` matches any part of a name. */
export function parseNameFilter(text = ''): NameFilter {
  const filter: NameFilter = { include: { globs: [], names: [] }, exclude: { globs: [], names: [] } };
  const { exact, patterns } = splitFilterTerms(text);
  for (const { name, isExcluded } of exact) filter[isExcluded ? 'exclude' : 'include'].names.push(name);
  for (const pattern of patterns) {
    const glob = pattern.replace(EXCLUDING_SIGN, '').toLowerCase();
    const { globs } = filter[EXCLUDING_SIGN.test(pattern) ? 'exclude' : 'include'];
    if (glob) globs.push(glob.includes('*') ? glob : `*${glob}*`);
  }
  return filter;
}

export const isEmptyNameSet = ({ globs, names }: NameSet): boolean => globs.length === 0 && names.length === 0;

export function matchesNameFilter({ include, exclude }: NameFilter, name: string): boolean {
  const isIn = ({ globs, names }: NameSet): boolean =>
    names.includes(name) || globs.some((glob) => matchesGlob(glob, name.toLowerCase()));
  return (isEmptyNameSet(include) || isIn(include)) && !isIn(exclude);
}
