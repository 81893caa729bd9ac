// Lists the messages of one window, for a search. A grant opens only a window, and the model that was cut to it still
// holds observations, snapshots and logs of other times, so each source is limited to the window here.
import { compact, pick } from 'es-toolkit';
import type { MessageMatch } from '../../../shared/api/search-responses';
import type { Condition, SnapshotFact } from '../../../shared/domain/facts';
import { findSubject, type Captured, type ClusterModel, type Subject } from '../../../shared/domain/model';
import { unfoldOldestFirst, unfoldSaves } from '../../../shared/domain/repeated-saves';
import type { Finding } from '../../../shared/domain/report';
import { parseTime, spanContains, type Span } from '../../../shared/lib/time';
import type { WindowReport } from '../../evaluate/evaluator';

/** `text` is the whole message. */
export type Message = Omit<MessageMatch, 'operator' | 'isRepeated'>;

/** Data that has no time belongs to every window. */
const isInWindow = (window: Span, at: number | null): boolean => at === null || spanContains(window, at);
const joinText = (reason: string, message: string): string => compact([reason, message]).join(': ');
const atInstant = (at: number | null): Pick<Message, 'from' | 'to'> => ({ from: at, to: at });

const describeCondition = ({
  type,
  status,
  reason,
  message,
}: Omit<Condition, 'age'>): Pick<Message, 'label' | 'text'> => ({
  label: `${type}=${status}`,
  text: joinText(reason, message),
});

/** An interval has only its last message. The earlier ones are in the observations. */
function* listConditionMessages({ object, conditions, observations }: Subject, window: Span): Generator<Message> {
  const everySave = unfoldOldestFirst(observations);
  for (const { type, intervals } of conditions) {
    const lastMessages = new Set<string>();
    for (const interval of intervals) {
      lastMessages.add(interval.message);
      const times = pick(interval, ['from', 'to', 'precision']);
      yield { source: 'condition', object, ...describeCondition({ ...interval, type }), ...times };
    }
    const lastReasons = new Set(intervals.map(({ reason }) => reason));
    let previous: Condition | undefined;
    for (const { at, precision, conditions: observed } of everySave) {
      const condition = observed.find((candidate) => candidate.type === type);
      if (!condition || !isInWindow(window, at)) continue;
      const { reason, message } = condition;
      const isUnchanged = reason === previous?.reason && message === previous.message;
      const isListed = (!reason || lastReasons.has(reason)) && (!message || lastMessages.has(message));
      previous = condition;
      if (!isUnchanged && !isListed)
        yield { source: 'earlier-condition', object, ...describeCondition(condition), ...atInstant(at), precision };
    }
  }
}

/** The phases of a CSV, and the conditions of an object that has no timeline. */
function* listSnapshotMessages(model: ClusterModel, snapshots: Captured<SnapshotFact>[], window: Span) {
  const latest = snapshots.at(-1);
  if (!latest) return;
  const { object, phases = [] } = latest;
  for (const { at, phase, reason, message } of phases.filter(
    (one) => isInWindow(window, one.at) || one === phases.at(-1),
  ))
    yield {
      source: 'phase',
      object,
      label: phase,
      text: joinText(reason, message),
      ...atInstant(at),
    } satisfies Message;
  if (findSubject(model, object)) return;
  for (const { at, saved, conditions = [] } of unfoldSaves(snapshots.filter((own) => own.conditions))) {
    if (!isInWindow(window, at ?? saved?.to ?? null)) continue;
    for (const condition of conditions) {
      const times = atInstant(condition.since ?? at);
      yield { source: 'condition', object, ...describeCondition(condition), ...times } satisfies Message;
    }
  }
}

/** A finding is found by its title, its summary or its kind. The lines of logs in its evidence follow it. */
function* listFindingMessages(finding: Finding): Generator<Message> {
  const { id, object, kind, title, summary, evidence } = finding;
  const common = { object, finding: id, label: '' };
  const times = { from: parseTime(finding.from), to: parseTime(finding.to) };
  for (const text of [title, summary, joinText(kind, title)]) yield { source: 'finding', ...common, text, ...times };
  for (const { at, excerpt } of evidence)
    for (const text of excerpt?.lines ?? []) yield { source: 'log', ...common, text, ...atInstant(parseTime(at)) };
}

/** The lines of the previous logs that no finding cites. Such a log has only the time of its capture, and its lines none. */
function* listPreviousLogLines({ excerpts }: ClusterModel, findings: Finding[], window: Span): Generator<Message> {
  const cited = findings.flatMap(({ evidence }) => evidence.filter(({ excerpt }) => excerpt));
  for (const { previousLog, path, line, lines, at } of excerpts) {
    if (!previousLog || !isInWindow(window, at)) continue;
    if (cited.some((record) => record.path === path && record.line === line)) continue;
    const { pod: object, container: label } = previousLog;
    for (const text of lines) yield { source: 'previous-log', object, label, text, ...atInstant(null) };
  }
}

export function* listWindowMessages({ model, report, window }: WindowReport): Generator<Message> {
  for (const finding of report.findings) yield* listFindingMessages(finding);
  for (const subject of compact([model.clusterVersion, ...model.operators, ...model.subjects.values()]))
    yield* listConditionMessages(subject, window);
  for (const snapshots of model.snapshots.values()) yield* listSnapshotMessages(model, snapshots, window);
  for (const { topic, object, reason, message, at } of model.notes) {
    const source = topic === 'event' ? 'event' : 'log';
    yield { source, object, label: '', text: joinText(reason, message), ...atInstant(at) };
  }
  yield* listPreviousLogLines(model, report.findings, window);
  for (const { topic, name, detail, object = null, from, to } of model.context)
    yield { source: 'context', object, label: topic, text: joinText(name, detail), from, to };
}
