// Words that the fleet's page, embed and picture have in common.
import type { UnmatchedLabels } from '../api/fleet-responses';
import { formatList } from './values';

export function describeUnmatchedLabels({ parameter, terms, onlyTogether }: UnmatchedLabels): string {
  const labels = onlyTogether ? `${formatList(terms, Infinity)} together` : formatList(terms, Infinity, 'or');
  if (parameter === 'labels') return `No run matches ${labels}.`;
  return `In the ${parameter}: none of the selected runs matches ${labels}.`;
}
