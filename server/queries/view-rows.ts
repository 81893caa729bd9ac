// What each page needs beyond the report.
import type { OperatorView } from '../../shared/api/responses';
import type { Write } from '../../shared/domain/facts';
import type { ClusterModel } from '../../shared/domain/model';

export const MOST = { groups: 200, writes: 3000, transitions: 100, notes: 200, related: 10 };

export const shown = ({
  at,
  object,
  verb,
  subresource,
  user,
  manager,
  code,
  auditId,
  path,
  line,
}: Write): OperatorView['before'][number]['writes'][number] => ({
  at,
  object,
  verb,
  subresource,
  user,
  manager,
  code,
  auditId,
  path,
  line,
});

export const notesAbout = ({ notes }: ClusterModel, belongs: (object: string) => boolean): OperatorView['notes'] =>
  notes
    .filter(({ object }) => belongs(object))
    .slice(-MOST.notes)
    .map(({ at, object, reason, message, count, path, line }) => ({ at, object, reason, message, count, path, line }));
