import type { TextSearch } from '../../shared/lib/text-search';

/** A text in which what a search found is marked. */
export const MarkedText = ({ search, text }: { search: TextSearch; text: string }) =>
  search.split(text).map((part, index) => (part.isMatch ? <mark key={index}>{part.text}</mark> : part.text));
