// Kubernetes events: core/v1, events.k8s.io, and the short form in Insights archives.
import { objectKey } from '../../shared/domain/object-keys';
import { asNumber, asObject, asString, type JsonObject } from '../../shared/lib/json-values';
import { SECOND, parseTime } from '../../shared/lib/time';
import { resourceOf } from './kinds';
import { note, readMessage, type Saying } from './messages';
import type { ReadContext } from './read-context';

/** Keeps the events that a person would stop at: warnings, repeats and news of an operator. */
export function hearEvent(
  event: { object: string; type: string; reason: string; message: string },
  saying: Saying,
  reading: ReadContext,
): void {
  const { object, type, reason, message } = event;
  const told = readMessage(message, saying, reading);
  if (told || type === 'Warning' || (saying.count ?? 1) > 1)
    note(saying, reading, { object, topic: 'event', reason, message });
}

export function readEvent(value: JsonObject, line: number, reading: ReadContext): boolean {
  if (!(value.involvedObject ?? value.regarding ?? (value.lastTimestamp && value.reason))) return false;
  const [about, metadata, series] = [
    asObject(value.involvedObject ?? value.regarding),
    asObject(value.metadata),
    asObject(value.series),
  ];
  const first =
    parseTime(value.firstTimestamp ?? value.deprecatedFirstTimestamp) ??
    parseTime(value.eventTime) ??
    parseTime(metadata.creationTimestamp);
  const at =
    parseTime(series.lastObservedTime) ?? parseTime(value.lastTimestamp ?? value.deprecatedLastTimestamp) ?? first;
  const namespace = asString(about.kind ? about.namespace : value.namespace);
  const object = about.kind
    ? objectKey(resourceOf(asString(about.kind), asString(about.apiVersion)), namespace, asString(about.name))
    : objectKey('namespaces', '', namespace);
  const count = asNumber(series.count ?? value.count ?? value.deprecatedCount) || 1;
  const order = asNumber(metadata.resourceVersion) ?? 0;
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
  const message = asString(value.message ?? value.note);
  if (at !== null && message.startsWith('Status for') && !reading.options.live) reading.cover('conditions', at, line);
  hearEvent({ object, type: asString(value.type), reason: asString(value.reason), message }, saying, reading);
  return reading.record('events');
}
