// Kubernetes events: core/v1, events.k8s.io, and the short form in Insights archives.
import { objectKey } from '../../shared/objects';
import { SECOND, parseTime } from '../../shared/time';
import { resourceOf } from './kinds';
import { note, readMessage, type Saying } from './messages';
import type { Reading } from './reading';
import { num, obj, str, type Json } from './values';

/** Keeps the events that a person would stop at: warnings, repeats and news of an operator. */
export function hearEvent(
  event: { object: string; type: string; reason: string; message: string },
  saying: Saying,
  reading: Reading,
): void {
  const { object, type, reason, message } = event;
  const told = readMessage(message, saying, reading);
  if (told || type === 'Warning' || (saying.count ?? 1) > 1)
    note(saying, reading, { object, topic: 'event', reason, message });
}

export function readEvent(value: Json, line: number, reading: Reading): boolean {
  if (!(value.involvedObject ?? value.regarding ?? (value.lastTimestamp && value.reason))) return false;
  const [about, metadata, series] = [
    obj(value.involvedObject ?? value.regarding),
    obj(value.metadata),
    obj(value.series),
  ];
  const first =
    parseTime(value.firstTimestamp ?? value.deprecatedFirstTimestamp) ??
    parseTime(value.eventTime) ??
    parseTime(metadata.creationTimestamp);
  const at =
    parseTime(series.lastObservedTime) ?? parseTime(value.lastTimestamp ?? value.deprecatedLastTimestamp) ?? first;
  const namespace = str(about.kind ? about.namespace : value.namespace);
  const object = about.kind
    ? objectKey(resourceOf(str(about.kind), str(about.apiVersion)), namespace, str(about.name))
    : objectKey('namespaces', '', namespace);
  const count = num(series.count ?? value.count ?? value.deprecatedCount) || 1;
  const order = num(metadata.resourceVersion) ?? 0;
  const saying = {
    via: 'event',
    at,
    first: first ?? undefined,
    count,
    precision: SECOND,
    order,
    line,
    namespace,
  } as const;
  const message = str(value.message ?? value.note);
  if (at !== null && message.startsWith('Status for') && !reading.options.live) reading.cover('conditions', at, line);
  hearEvent({ object, type: str(value.type), reason: str(value.reason), message }, saying, reading);
  return reading.record('events');
}
