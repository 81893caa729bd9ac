// Reads an audit event that is whole, merged into a log forwarder's record, or cut down with jq.
import { unescape } from 'node:querystring';
import { isHeartbeatObject, objectKey, resourceName } from '../../../shared/domain/object-keys';
import { isRefusalCode } from '../../../shared/domain/writes/refusals';
import { hash } from '../../../shared/lib/hash';
import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from '../../../shared/lib/json-values';
import { parseTime } from '../../../shared/lib/time';
import { hashAuditedBody } from '../kube/object-body';
import { emitObservation } from '../kube/object-facts';
import { mayHoldSecrets, toFullResourceName } from '../kube/resource-names';
import type { ReadContext, Recognized } from '../read-context';
import { hasSpecialSpaces, replaceSpecialSpaces } from '../text/special-spaces';
import { readRefusal } from './audit-refusal';

export const WRITE_VERBS: ReadonlySet<string> = new Set(['create', 'update', 'patch', 'delete', 'deletecollection']);
/** The bodies of other subresources, such as `eviction`, are not the object. */
const OBJECT_SUBRESOURCES = new Set(['', 'status', 'scale']);
/** An object that has this annotation is a lock, so each write to it is a heartbeat. */
export const LEADER_ANNOTATION = 'control-plane.alpha.kubernetes.io/leader';
const OPERATOR_OR_VERSION_RESOURCE = /^cluster(?:operators|versions)\./;

/** Whether the write is routine, such as the renewal of a lease. Such writes are counted but never judged. */
export function isHeartbeat(resource: string, name: string, subresource: string, agent: string): boolean {
  if (isHeartbeatObject(resource, name) || subresource === 'token') return true;
  return (resource === 'nodes' && subresource === 'status') || agent.endsWith('/leader-election');
}

/** A refused request's body is not cluster state. Callers also leave out the bodies of heartbeats. */
export const usesBodies = (verb: string, resource: string, code: number): boolean =>
  code < 300 && !verb.startsWith('delete') && !mayHoldSecrets(resource);

function getQueryParameter(uri: string, name: string): string {
  return uri.includes(name) ? (new URLSearchParams(uri.slice(uri.indexOf('?') + 1)).get(name) ?? '') : '';
}

export const getProgramName = (agent: string): string =>
  agent.includes('/') ? agent.slice(0, agent.indexOf('/')) : agent;

export const findManager = (uri: string, agent: string): string =>
  getQueryParameter(uri, 'fieldManager') || getProgramName(agent);

export const hasDryRunQuery = (uri: string): boolean => getQueryParameter(uri, 'dryRun') !== '';

const asResourceVersion = (value: unknown): string | null => (asString(value) === '0' ? null : asString(value) || null);

/** An aggregated API server logs the same request with its path encoded anew and its query sorted. */
function getRequestPath(uri: string): string {
  const path = uri.includes('?') ? uri.slice(0, uri.indexOf('?')) : uri;
  return path.includes('%') ? unescape(path) : path;
}

/** Only a JSON patch is a list. AKS logs a string in place of a large body. */
function asRequestBody(value: unknown, verb: string): JsonObject | unknown[] | null {
  return isObject(value) || (verb === 'patch' && Array.isArray(value)) ? value : null;
}

/**
 * Earlier releases hashed the request `asSent`, with its query and its sender. They also replaced special spaces, as
 * in pasted text, in each line that did not begin as an API server's does.
 */
function hashFormerRequests(request: string, asSent: string): number[] {
  const texts = request === asSent ? [] : [asSent];
  if (hasSpecialSpaces(request) || hasSpecialSpaces(asSent)) texts.push(...[request, asSent].map(replaceSpecialSpaces));
  return texts.map(hash);
}

function readWrite(event: JsonObject, sender: string, at: number, line: number, context: ReadContext): void {
  const [verb, uri, auditId] = [asString(event.verb), asString(event.requestURI), asString(event.auditID)];
  // People who cut events down with jq drop the URI, and often lift the fields out of objectRef.
  const liftedRef = uri ? {} : event;
  const ref = isObject(event.objectRef) ? event.objectRef : liftedRef;
  const [plural, name, subresource] = [asString(ref.resource), asString(ref.name), asString(ref.subresource)];
  const isDryRun = hasDryRunQuery(uri) || asArray(asObject(event.requestObject).dryRun).length > 0;
  if (isDryRun || !(plural || name)) return;
  const user = asString(asObject(event.impersonatedUser).username ?? event.impersonatedUser) || sender;

  const resource =
    ref.apiGroup || uri ? resourceName(plural, asString(ref.apiGroup)) : toFullResourceName(plural || 'unknown');
  const object = objectKey(resource, resource === 'namespaces' ? '' : asString(ref.namespace), name);
  // An HTTP status has three digits, and a huge number in damaged input would not fit the store's column.
  const code = Math.trunc(asNumber(asObject(event.responseStatus).code ?? event.code) ?? 0) % 1000;
  const receivedAt = event.stageTimestamp ? parseTime(event.requestReceivedTimestamp) : null;
  const agent = asString(event.userAgent);
  const annotations = asObject(asObject(asObject(event.requestObject).metadata).annotations);
  const heartbeat = LEADER_ANNOTATION in annotations || isHeartbeat(resource, name, subresource, agent);
  const sentVersion = verb === 'update' ? asResourceVersion(ref.resourceVersion) : null;

  const useBodies = !heartbeat && usesBodies(verb, resource, code);
  const { requestObject, responseObject } = event;
  // A response may be a Status in place of the object.
  const response = useBodies && isObject(responseObject) && responseObject.kind !== 'Status' ? responseObject : null;
  const body =
    useBodies && OBJECT_SUBRESOURCES.has(subresource) ? (response ?? asRequestBody(requestObject, verb)) : null;
  const resultVersion = asResourceVersion(asObject(response?.metadata).resourceVersion);
  const partial = subresource === 'scale' || (!response && verb === 'patch');
  // The path stands for the object, because the server that forwards a create does not know the new object's name.
  const target = getRequestPath(uri);
  const describe = (where: string, who: string): string =>
    auditId ? `${auditId} ${verb} ${where} ${who}` : `${at} ${verb} ${object} ${who} ${code}`;
  const request = describe(target, user);
  context.sink.write({
    at,
    latency: receivedAt === null ? null : at - receivedAt,
    auditId,
    request: hash(request),
    formerRequests: hashFormerRequests(request, target === uri && user === sender ? request : describe(uri, sender)),
    verb,
    user,
    manager: findManager(uri, agent),
    object,
    subresource,
    code,
    sentVersion,
    resultVersion,
    shape: body && verb !== 'create' ? hashAuditedBody(body, { object, subresource, partial }, context) : null,
    partial,
    heartbeat,
    path: context.path,
    line,
  });
  if (isRefusalCode(code) && !heartbeat) readRefusal({ object, user, code, at }, event, line, context);
  if (!isObject(body) || !name) return;
  // The server ignores the status in a request, unless the request is for the status subresource.
  const hasIgnoredStatus = subresource !== 'status' && OPERATOR_OR_VERSION_RESOURCE.test(resource);
  if (response ? subresource === 'scale' : hasIgnoredStatus) return;
  // Without a response, the body is ordered just after the resourceVersion that it was based on.
  const order = asNumber(resultVersion) ?? (asNumber(sentVersion) ?? -0.5) + 0.5;
  const observation = { resource, object, via: 'audit', at, order, partial, auditId: auditId || undefined } as const;
  emitObservation(body, observation, line, context);
}

export function readAuditEvent(event: JsonObject, line: number, context: ReadContext): Recognized {
  const user = asObject(event.user).username ?? event.username ?? event.user;
  const verb = asString(event.verb);
  if (!verb || (user === undefined && !event.auditID))
    return event.auditID !== undefined && context.skip(line, 'the audit event has no verb');
  const time =
    event.stageTimestamp ?? event.requestReceivedTimestamp ?? event.timestamp ?? event['@timestamp'] ?? event.time;
  if (!time) return context.skip(line, 'the audit event has no time');
  const at = parseTime(time);
  if (at === null) return context.skip(line, `"${asString(time)}" is no RFC 3339 time`);
  if (context.setAsideIfFuture(at, line)) return true;
  context.extendCoverage('writes', at, line);
  const isComplete = (event.stage ?? 'ResponseComplete') === 'ResponseComplete';
  if (isComplete && WRITE_VERBS.has(verb)) readWrite(event, asString(user), at, line, context);
  return context.acceptRecords('audit');
}
