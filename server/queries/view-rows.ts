// The rows that the operator's page and the object's page have in common.
import { pick } from 'es-toolkit';
import type { SubjectTimeline } from '../../shared/api/overview-responses';
import type { OperatorView } from '../../shared/api/view-responses';
import type { Write } from '../../shared/domain/facts';
import type { ClusterModel, Subject } from '../../shared/domain/model';

const MAX_NOTES = 200;

export const toWriteRow = (write: Write): OperatorView['before'][number]['writes'][number] =>
  pick(write, ['at', 'object', 'verb', 'subresource', 'user', 'manager', 'code', 'auditId', 'path', 'line']);

/** The newest events and log lines about the objects that `includes` accepts, oldest first. */
export const listNoteRows = ({ notes }: ClusterModel, includes: (object: string) => boolean): OperatorView['notes'] =>
  notes
    .filter(({ object }) => includes(object))
    .slice(-MAX_NOTES)
    .map((note) => pick(note, ['at', 'object', 'reason', 'message', 'count', 'path', 'line']));

/** No page shows an interval's audit ID, and being random they would be half of the gzipped response. */
export const toConditionRows = (subject: Subject | undefined): SubjectTimeline['conditions'] =>
  subject?.conditions.map(({ type, intervals }) => ({
    type,
    runs: intervals.map((interval) => ({ ...interval, auditId: undefined })),
  })) ?? [];
