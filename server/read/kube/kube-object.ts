// Reads any Kubernetes object that was saved or watched.
import { CLUSTER_OPERATORS, isHeartbeatObject, objectKey } from '../../../shared/domain/object-keys';
import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from '../../../shared/lib/json-values';
import { enclosingSpan, parseTime } from '../../../shared/lib/time';
import { LIMITS } from '../io/read-limits';
import type { ReadContext, Recognized } from '../read-context';
import { emitObservation, findNewestTime, findOlmOwner } from './object-facts';
import {
  findNamespaceFlag,
  identifyResource,
  isOperatorOrVersion,
  kindToResource,
  mayHoldSecrets,
} from './resource-names';
import { parseConditions } from './status-conditions';

const INVALID_KIND = /\W/;
const GET_COMMAND = /\bget +([a-z]+?)s?[ /]+([a-z0-9][^\s|]{0,252})/; // oc get KIND NAME, or oc get KIND/NAME
const MAX_KEY_LENGTH = 2000;

function fitsApiServerLimits(object: JsonObject): boolean {
  const values: unknown[] = [object];
  // The loop goes on to the values that it adds.
  for (const value of values) {
    if (Array.isArray(value)) for (const item of value) values.push(item);
    else if (isObject(value))
      for (const key in value) {
        if (key.length >= MAX_KEY_LENGTH) return false;
        values.push(value[key]);
      }
    if (values.length > LIMITS.objectValues) return false;
  }
  return true;
}

/** What the text around an object says about it: the kind of its list's items, and whether the text is cut off. */
type Surroundings = { itemKind?: string; incomplete: boolean };

/** Returns the object's key, or null if the value is no Kubernetes object. */
export function readObject(value: JsonObject, line: number, context: ReadContext, around: Surroundings): string | null {
  const [metadata, status] = [asObject(value.metadata), asObject(value.status)];
  if (!asString(metadata.name) || INVALID_KIND.test(asString(value.kind))) return null;
  const resource = context.options.contestedResource ?? identifyResource(value, around.itemKind ?? '');
  if (resource === 'unknown' && !metadata.uid && !metadata.resourceVersion && !metadata.ownerReferences) return null;
  const object = objectKey(resource, asString(metadata.namespace), asString(metadata.name));
  if (object.length > MAX_KEY_LENGTH || !fitsApiServerLimits(value)) {
    context.skip(line, 'this object has more values or longer names than an API server would hold');
    return object;
  }
  const lost = isOperatorOrVersion(resource) ? asArray(status.conditions).length - parseConditions(status).length : 0;
  if (lost) context.warn(line, `${object}: ${lost} of its conditions lack a type or a valid status and were left out`);
  context.acceptRecords('objects');
  const at = context.options.receivedAt ?? context.lastDate;
  const via = context.options.live ? 'watch' : 'object';
  const order = asNumber(metadata.resourceVersion) ?? 0;
  // An operator whose version was cut off must not be reported as having none.
  const partial = around.incomplete && resource === CLUSTER_OPERATORS;
  emitObservation(value, { resource, object, via, at, order, partial }, line, context);
  return object;
}

/** Records that a watch reported the object as DELETED. An event that has expired is no news. */
export function emitDeletion(value: JsonObject, line: number, context: ReadContext): void {
  const metadata = asObject(value.metadata);
  const [resource, name] = [identifyResource(value, ''), asString(metadata.name)];
  const object = objectKey(resource, asString(metadata.namespace), name);
  if (!name || object.length > MAX_KEY_LENGTH || isHeartbeatObject(resource, name) || mayHoldSecrets(resource)) return;
  const at = context.options.receivedAt ?? null;
  const order = asNumber(metadata.resourceVersion) ?? 0;
  const latest = enclosingSpan([findNewestTime(value), parseTime(metadata.deletionTimestamp)])?.to ?? null;
  context.emit(line, { kind: 'deletion', object, at, order, latest });
}

/** Reads the output of `oc get … | jq .metadata.labels`. Only the command says whose labels they are. */
export function readOwnerLabels(value: JsonObject, line: number, context: ReadContext): Recognized {
  const namespace = findNamespaceFlag(context.command);
  const olmOwner = findOlmOwner(isObject(value.labels) ? value.labels : value, namespace);
  if (!olmOwner) return false;
  const [, kind = '', name = ''] = GET_COMMAND.exec(context.command) ?? [];
  const object = objectKey(kindToResource(kind), namespace, name);
  context.emit(line, { kind: 'snapshot', object, via: 'text', at: null, order: 0, latest: null, olmOwner });
  return context.acceptRecords('labels');
}
