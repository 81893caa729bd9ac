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

export interface NameFilter {
  include: string[];
  exclude: string[];
}

/** `kube-*, !kube-proxy`: terms apart by commas or spaces. A term without `*` matches any part of a name. */
export function parseNameFilter(text = ''): NameFilter {
  const terms = text.toLowerCase().split(/[\s,]+/);
  const globs = (some: string[]): string[] => some.filter(Boolean).map((t) => (t.includes('*') ? t : `*${t}*`));
  return {
    include: globs(terms.filter((term) => !/^[!-]/.test(term))),
    exclude: globs(terms.filter((term) => /^[!-]/.test(term)).map((term) => term.slice(1))),
  };
}

export function matchesNameFilter({ include, exclude }: NameFilter, name: string): boolean {
  const matches = (glob: string): boolean => matchesGlob(glob, name.toLowerCase());
  return (include.length === 0 || include.some(matches)) && !exclude.some(matches);
}
