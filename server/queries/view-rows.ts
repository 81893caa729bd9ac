// The rows that the operator's page and the object's page have in common.
import { pick } from 'es-toolkit';
import type { SubjectTimeline } from '../../shared/api/overview-responses';
import type { NoteList, OperatorView } from '../../shared/api/view-responses';
import { isVisibleIn } from '../../shared/charts/transitions';
import type { Write } from '../../shared/domain/facts';
import type { ClusterModel, Subject } from '../../shared/domain/model';
import type { Span } from '../../shared/lib/time';
import { createCurrentCheck } from '../rules/rule-context';

const MAX_NOTES = 200;

/** The part of the window that a page shows. A zoom never reaches beyond it, since a grant may open no more. */
export const findVisibleSpan = (window: Span, zoom?: Span | null): Span =>
  zoom ? { from: Math.max(window.from, zoom.from), to: Math.min(window.to, zoom.to) } : window;

export const isGone = (model: ClusterModel, subject: Subject | undefined): boolean =>
  subject !== undefined && !createCurrentCheck(model)(subject);

export const toWriteRow = (write: Write): OperatorView['before'][number]['writes'][number] =>
  pick(write, ['at', 'object', 'verb', 'subresource', 'user', 'manager', 'code', 'auditId', 'path', 'line']);

/** The newest visible events and log lines about the objects that `includes` accepts, oldest first. */
export function listNoteRows({ notes }: ClusterModel, visible: Span, includes: (object: string) => boolean): NoteList {
  const inWindow = notes.filter(({ object }) => includes(object));
  const inZoom = inWindow.filter(({ at }) => isVisibleIn(visible, at));
  return {
    notes: inZoom
      .slice(-MAX_NOTES)
      .map((note) => pick(note, ['at', 'object', 'reason', 'message', 'count', 'path', 'line'])),
    totalNotes: inWindow.length,
    olderNotes: Math.max(0, inZoom.length - MAX_NOTES),
  };
}

/** No page shows an interval's audit ID, and being random they would be half of the gzipped response. */
export const toConditionRows = (subject: Subject | undefined): SubjectTimeline['conditions'] =>
  subject?.conditions.map(({ type, intervals }) => ({
    type,
    runs: intervals.map((interval) => ({ ...interval, auditId: undefined })),
  })) ?? [];
