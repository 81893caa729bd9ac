// GKE rewrites audit events as Cloud Logging entries. This puts them back.
import { readAuditEvent } from './audit';
import type { Reading } from './reading';
import { isObject, num, obj, str, type Json } from './values';

/** By google.rpc.Code. */
const HTTP_CODES = [200, 499, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401];

export function readGkeEntry(entry: Json, line: number, reading: Reading): boolean {
  const payload = entry.protoPayload;
  if (!isObject(payload)) return false;
  if (payload.serviceName !== 'k8s.io') return reading.record('audit');
  const [group, , ...path] = str(payload.resourceName).split('/');
  const namespaced = path[0] === 'namespaces' && path.length > 2;
  const [resource, name, subresource] = namespaced ? path.slice(2) : path;
  const operation = obj(entry.operation);
  const event = {
    auditID: operation.id ?? entry.insertId,
    stage: operation.first && !operation.last ? 'ResponseStarted' : 'ResponseComplete',
    requestURI: `/${str(payload.resourceName)}`,
    verb: str(payload.methodName).split('.').at(-1),
    username: str(obj(payload.authenticationInfo).principalEmail),
    userAgent: obj(payload.requestMetadata).callerSuppliedUserAgent,
    objectRef: {
      apiGroup: group === 'core' ? '' : group,
      namespace: namespaced ? path[1] : '',
      resource,
      name,
      subresource,
    },
    code: HTTP_CODES[num(obj(payload.status).code) ?? 0] ?? 500,
    requestObject: payload.request,
    responseObject: payload.response,
    timestamp: entry.timestamp,
  };
  return readAuditEvent(event, line, reading);
}
