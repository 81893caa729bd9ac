// An audit event: whole, merged into a forwarder's record, or cut down with jq.
import { isHeartbeatObject, objectKey, resourceName } from '../../shared/domain/object-keys';
import { hash } from '../../shared/lib/hash';
import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from '../../shared/lib/json-values';
import { parseTime } from '../../shared/lib/time';
import { shapeOf } from './body';
import { isSensitive, withGroup } from './kinds';
import { sight } from './object';
import type { ReadContext } from './read-context';

export const WRITE_VERBS: ReadonlySet<string> = new Set(['create', 'update', 'patch', 'delete', 'deletecollection']);

function isHeartbeat(resource: string, name: string, subresource: string, event: JsonObject): boolean {
  const annotations = asObject(asObject(asObject(event.requestObject).metadata).annotations);
  return (
    isHeartbeatObject(resource, name) ||
    (resource === 'nodes' && subresource === 'status') ||
    subresource === 'token' ||
    'control-plane.alpha.kubernetes.io/leader' in annotations ||
    asString(event.userAgent).endsWith('/leader-election')
  );
}

function parameter(uri: string, name: string): string {
  return uri.includes(name) ? (new URLSearchParams(uri.slice(uri.indexOf('?') + 1)).get(name) ?? '') : '';
}

const programOf = (agent: string): string => (agent.includes('/') ? agent.slice(0, agent.indexOf('/')) : agent);

const versionOf = (value: unknown): string | null => (asString(value) === '0' ? null : asString(value) || null);

function readWrite(event: JsonObject, user: string, at: number, line: number, reading: ReadContext): void {
  const [verb, uri, auditId] = [asString(event.verb), asString(event.requestURI), asString(event.auditID)];
  // jq often lifts the fields out of objectRef.
  const ref = isObject(event.objectRef) ? event.objectRef : uri ? {} : event;
  const [plural, name, subresource] = [asString(ref.resource), asString(ref.name), asString(ref.subresource)];
  const dryRun = parameter(uri, 'dryRun') !== '' || asArray(asObject(event.requestObject).dryRun).length > 0;
  if (dryRun || !(plural || name)) return;

  const resource = ref.apiGroup || uri ? resourceName(plural, asString(ref.apiGroup)) : withGroup(plural || 'unknown');
  const object = objectKey(resource, resource === 'namespaces' ? '' : asString(ref.namespace), name);
  const code = Math.trunc(asNumber(asObject(event.responseStatus).code ?? event.code) ?? 0) % 1000;
  const received = event.stageTimestamp ? parseTime(event.requestReceivedTimestamp) : null;
  const heartbeat = isHeartbeat(resource, name, subresource, event);
  const sentVersion = verb === 'update' ? versionOf(ref.resourceVersion) : null;

  // A refused request's body is not cluster state, and a response may be a Status in place of the object.
  const usable = code < 300 && !verb.startsWith('delete') && !heartbeat && !isSensitive(resource);
  const response =
    usable && isObject(event.responseObject) && event.responseObject.kind !== 'Status' ? event.responseObject : null;
  const body = usable && /^(?:|status|scale)$/.test(subresource) ? (response ?? event.requestObject) : undefined;
  const resultVersion = versionOf(asObject(response?.metadata).resourceVersion);
  const partial = subresource === 'scale' || (!response && verb === 'patch');
  reading.sink.write({
    at,
    latency: received === null ? null : at - received,
    auditId,
    request: hash(auditId ? `${auditId} ${verb} ${uri} ${user}` : `${at} ${verb} ${object} ${user} ${code}`),
    verb,
    user,
    manager: parameter(uri, 'fieldManager') || programOf(asString(event.userAgent)),
    object,
    subresource,
    code,
    sentVersion,
    resultVersion,
    shape: body && verb !== 'create' ? shapeOf(object, body, subresource, reading.sink) : null,
    partial,
    heartbeat,
    path: reading.path,
    line,
  });
  // The server ignores the status in a request, unless the request is for the status.
  const shows = response
    ? subresource !== 'scale'
    : subresource === 'status' || !/^cluster(?:operators|versions)\./.test(resource);
  if (isObject(body) && shows && name) {
    const order = asNumber(resultVersion) ?? (asNumber(sentVersion) ?? -0.5) + 0.5;
    sight(body, line, reading, { resource, object, via: 'audit', at, order, partial, auditId: auditId || undefined });
  }
}

export function readAuditEvent(event: JsonObject, line: number, reading: ReadContext): boolean {
  const who = asObject(event.user).username ?? event.username ?? event.user;
  const verb = asString(event.verb);
  if (!verb || (who === undefined && !event.auditID)) {
    return event.auditID !== undefined && reading.skip(line, 'the audit event has no verb');
  }
  const time =
    event.stageTimestamp ?? event.requestReceivedTimestamp ?? event.timestamp ?? event['@timestamp'] ?? event.time;
  const at = parseTime(time);
  if (at === null)
    return reading.skip(line, time ? `"${asString(time)}" is no RFC 3339 time` : 'the audit event has no time');
  reading.cover('writes', at, line);
  if (WRITE_VERBS.has(verb) && (event.stage ?? 'ResponseComplete') === 'ResponseComplete') {
    readWrite(event, asString(who), at, line, reading);
  }
  return reading.record('audit');
}
