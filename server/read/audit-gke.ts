// GKE rewrites audit events as Cloud Logging entries. This puts them back.
import { asNumber, asObject, asString, isObject, type JsonObject } from '../../shared/lib/json-values';
import { readAuditEvent } from './audit';
import type { ReadContext } from './read-context';

/** By google.rpc.Code. */
const HTTP_CODES = [200, 499, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401];

export function readGkeEntry(entry: JsonObject, line: number, reading: ReadContext): boolean {
  const payload = entry.protoPayload;
  if (!isObject(payload)) return false;
  if (payload.serviceName !== 'k8s.io') return reading.record('audit');
  const [group, , ...path] = asString(payload.resourceName).split('/');
  const namespaced = path[0] === 'namespaces' && path.length > 2;
  const [resource, name, subresource] = namespaced ? path.slice(2) : path;
  const operation = asObject(entry.operation);
  const event = {
    auditID: operation.id ?? entry.insertId,
    stage: operation.first && !operation.last ? 'ResponseStarted' : 'ResponseComplete',
    requestURI: `/${asString(payload.resourceName)}`,
    verb: asString(payload.methodName).split('.').at(-1),
    username: asString(asObject(payload.authenticationInfo).principalEmail),
    userAgent: asObject(payload.requestMetadata).callerSuppliedUserAgent,
    objectRef: {
      apiGroup: group === 'core' ? '' : group,
      namespace: namespaced ? path[1] : '',
      resource,
      name,
      subresource,
    },
    code: HTTP_CODES[asNumber(asObject(payload.status).code) ?? 0] ?? 500,
    requestObject: payload.request,
    responseObject: payload.response,
    timestamp: entry.timestamp,
  };
  return readAuditEvent(event, line, reading);
}
