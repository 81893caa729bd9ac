// Says how a cluster's data differs from the data that a link was made from.
import { formatList } from '../../../shared/format/values';

export const NEWER_DATA =
  'More data has been added, or a time corrected, since this link was made. This page leaves that out.';
export const UNKNOWN_REVISION =
  'This link was made from data that this cluster never had. This page shows its current data, so the answer may differ.';

export function describeRemoved(names: string[]): string {
  const [subject, verb] = names.length === 1 ? ['A capture', 'has'] : ['Captures', 'have'];
  return `${subject} that this link was made from ${verb} been removed, so the answer may differ: ${formatList(names)}.`;
}
