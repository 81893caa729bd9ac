// The rows of the list of results that the keyboard moves through. A group shows its first few until it is unfolded.
import type { ResultGroup, SearchResult } from './result-groups';

const FOLDED_RESULTS = 5;

/** `id` is that of its element. An option without a result unfolds its group. */
export interface SearchOption {
  id: string;
  group: ResultGroup;
  result?: SearchResult;
}

/** The option that unfolds a group has the ID of the first result that it hides, which so becomes the active one. */
export function listOptions(group: ResultGroup, unfolded: readonly string[]): SearchOption[] {
  const options = group.matches.map((result, index) => ({ id: `search-${group.title}-${index}`, group, result }));
  const [firstHidden, secondHidden] = options.slice(FOLDED_RESULTS);
  if (!firstHidden || !secondHidden || unfolded.includes(group.title)) return options;
  return [...options.slice(0, FOLDED_RESULTS), { id: firstHidden.id, group }];
}
