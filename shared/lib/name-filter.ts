// Matches names against the filters that users type, such as `kube-*, !kube-proxy`.

/** `*` stands for any text. A regular expression is avoided, since a user's pattern could make it very slow. */
export function matchesGlob(pattern: string, text: string): boolean {
  const [head = '', ...middle] = pattern.split('*');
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

export interface NameFilter {
  include: string[];
  exclude: string[];
}

/** Commas or spaces separate terms, and `!` or `-` excludes one. A term without `*` matches any part of a name. */
export function parseNameFilter(text = ''): NameFilter {
  const terms = text.toLowerCase().split(/[\s,]+/);
  const toGlob = (term: string): string => (term.includes('*') ? term : `*${term}*`);
  const included = terms.filter((term) => !/^[!-]/.test(term));
  const excluded = terms.filter((term) => /^[!-]/.test(term)).map((term) => term.slice(1));
  return { include: included.filter(Boolean).map(toGlob), exclude: excluded.filter(Boolean).map(toGlob) };
}

export function matchesNameFilter({ include, exclude }: NameFilter, name: string): boolean {
  const matches = (glob: string): boolean => matchesGlob(glob, name.toLowerCase());
  return (include.length === 0 || include.some(matches)) && !exclude.some(matches);
}
