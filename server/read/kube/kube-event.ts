// Reads Kubernetes events: core/v1, events.k8s.io, and the short form in Insights archives.
import { uniq } from 'es-toolkit';
import { objectKey, parseObjectKey } from '../../../shared/domain/object-keys';
import { NODES } from '../../../shared/domain/subject-kinds';
import { asNumber, asObject, asString, type JsonObject } from '../../../shared/lib/json-values';
import { SECOND, parseTime } from '../../../shared/lib/time';
import { REBOOT_EDGES, describeReboot, emitContext } from '../context-facts';
import { emitCsvPhase } from '../logs/csv-events';
import { emitNote, type EventText, type MessageOrigin } from '../logs/message-facts';
import { readMessage } from '../logs/operator-messages';
import type { ReadContext, Recognized } from '../read-context';
import { kindToResource } from './resource-names';

function readReboot({ object, reason, message }: EventText, origin: MessageOrigin, context: ReadContext): void {
  const edge = REBOOT_EDGES.get(reason);
  const { resource, name } = parseObjectKey(object);
  if (!edge || resource !== NODES) return;
  const { first, at: last, ago, yearless, line } = origin;
  // Each Reboot announces another one. A repeated Rebooted has the same boot ID, and so tells of the same reboot.
  const times = edge === 'start' ? uniq([first ?? last, last]) : [first ?? last];
  for (const at of times) emitContext({ ...describeReboot(name, message), at, ago, yearless, edge }, line, context);
}

/** Stores only the events that deserve attention: warnings, repeated events, reboots, and news of an operator or a CSV. */
export function emitEvent(event: EventText, origin: MessageOrigin, context: ReadContext) {
  const { object, type, reason, message } = event;
  readReboot(event, origin, context);
  emitCsvPhase(event, origin, context);
  const hasFacts = readMessage(message, origin, context);
  const isNotable = hasFacts || type === 'Warning' || (origin.count ?? 1) > 1;
  if (isNotable) emitNote({ object, topic: 'event', reason, message }, origin, context);
}

export function readEvent(event: JsonObject, line: number, context: ReadContext): Recognized {
  if (!(event.involvedObject ?? event.regarding ?? (event.lastTimestamp && event.reason))) return false;
  const involved = asObject(event.involvedObject ?? event.regarding);
  const [metadata, series] = [asObject(event.metadata), asObject(event.series)];
  const firstTime = parseTime(event.firstTimestamp ?? event.deprecatedFirstTimestamp) ?? parseTime(event.eventTime);
  const first = firstTime ?? parseTime(metadata.creationTimestamp) ?? undefined;
  const lastTime = parseTime(event.lastTimestamp ?? event.deprecatedLastTimestamp);
  const at = parseTime(series.lastObservedTime) ?? lastTime ?? first ?? null;
  const namespace = asString(involved.kind ? involved.namespace : event.namespace);
  const resource = kindToResource(asString(involved.kind), asString(involved.apiVersion));
  const object = involved.kind
    ? objectKey(resource, namespace, asString(involved.name))
    : objectKey('namespaces', '', namespace);
  const count = asNumber(series.count ?? event.count ?? event.deprecatedCount) || 1;
  const order = asNumber(metadata.resourceVersion) ?? 0;
  const origin: MessageOrigin = { via: 'event', at, first, count, precision: SECOND, order, line, namespace };
  const message = asString(event.message ?? event.note);
  // An operator's status events show that its changes were being recorded at that time.
  const isSavedStatusEvent = message.startsWith('Status for') && !context.options.live;
  if (isSavedStatusEvent && at !== null) context.extendCoverage('conditions', at, line);
  emitEvent({ object, type: asString(event.type), reason: asString(event.reason), message }, origin, context);
  return context.acceptRecords('events');
}
