// Says how a cluster's data differs from the data that a link was made from.
import { compact } from 'es-toolkit';
import type { DataChanges } from '../../../shared/api/responses';
import { formatList } from '../../../shared/format/values';

export const NEWER_DATA =
  'More data has been added, or a time corrected, since this link was made. This page leaves that out.';
export const UNKNOWN_REVISION =
  'This link was made from data that this cluster never had. This page shows its current data, so the answer may differ.';

export function describeRemoved(names: string[]): string {
  const [subject, verb] = names.length === 1 ? ['A capture', 'has'] : ['Captures', 'have'];
  return `${subject} that this link was made from ${verb} been removed, so the answer may differ: ${formatList(names)}.`;
}

/** The same in one short line for an embed, or an empty string if nothing has changed. */
export const formatChangesCaption = ({ hasNewerData, removed, isUnknownRevision }: DataChanges): string =>
  compact([
    isUnknownRevision && 'The linked data is unknown, so this is the current data.',
    removed.length > 0 && `Removed since this was shared: ${formatList(removed)}.`,
    hasNewerData && 'Newer data is not shown.',
  ]).join(' ');
