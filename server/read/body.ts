// Turns an object's body into a shape, and offers the text of its fields to the store, which keeps those that vary.
import { hashLeaf } from '../../shared/domain/body-shapes';
import type { FactSink } from '../../shared/domain/facts';
import { truncate } from '../../shared/format/words';
import { asObject, asObjects, asString, isObject, type JsonObject } from '../../shared/lib/json-values';

/** Deep enough for a container's environment; anything deeper is one field. */
const DEEPEST = 9;
const REMEMBERED_OBJECTS = 5000;
const KEPT_METADATA = ['labels', 'annotations', 'ownerReferences', 'finalizers'];
const LAST_APPLIED = 'metadata.annotations.kubectl.kubernetes.io/last-applied-configuration';
const SECRET_NAME = /passw|token|credential|api_?key|private|secret(?!name|ref|keyref)/i;

type Fields = Map<string, string | null>;

/** Stands for a value that is too deep to walk, in a form that does not depend on the order of its keys. */
function digest(value: unknown, depth: number): string {
  if (depth > 100) return '…';
  if (Array.isArray(value)) return `[${value.map((item) => digest(item, depth + 1)).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? '';
  const entries = Object.keys(value).toSorted();
  return `{${entries.map((key) => `${JSON.stringify(key)}:${digest(value[key], depth + 1)}`).join(',')}}`;
}

function flatten(value: unknown, name: string, depth: number, into: Fields): void {
  if (value === undefined || name === LAST_APPLIED) return;
  if (isObject(value) && depth < DEEPEST) {
    // Keys such as $setElementOrder steer a patch; they are no fields.
    for (const key in value)
      if (key[0] !== '$') flatten(value[key], (name && `${name}.`) + key.slice(0, 300), depth + 1, into);
  } else if (Array.isArray(value) && value.every(isObject) && depth < DEEPEST) {
    // By name where entries have one, so that an insertion does not change all that follow it.
    const keys = value.map((item) => asString(item.name) || asString(item.type));
    const named = new Set(keys).size === keys.length && !keys.includes('');
    for (const [index, item] of value.entries())
      flatten(item, `${name}[${named ? keys[index] : index}]`, depth + 1, into);
  } else into.set(name, value === null ? null : typeof value === 'string' ? value : digest(value, depth));
}

/** The part of a body that a write to this subresource can change. Undefined: the whole of a saved object. */
function partOf(body: JsonObject, subresource: string | undefined): JsonObject {
  if (subresource === 'status') return { status: body.status };
  if (subresource === 'scale') return { spec: { replicas: asObject(body.spec).replicas } };
  const { apiVersion: _version, kind: _kind, '@type': _type, metadata, status, ...rest } = body;
  const kept = Object.fromEntries(KEPT_METADATA.map((key) => [key, asObject(metadata)[key]]));
  return { ...rest, metadata: kept, status: subresource === undefined ? status : undefined };
}

function flattenJsonPatch(operations: JsonObject[], into: Fields): void {
  for (const { op, path, value } of operations) {
    const parts = asString(path).split('/').slice(1);
    const name = parts.map((part) => part.replaceAll('~1', '/').replaceAll('~0', '~')).join('.');
    if (op !== 'test' && name !== 'metadata.resourceVersion')
      flatten(op === 'remove' ? null : value, name, parts.length, into);
  }
}

const offered = new WeakMap<FactSink, Map<string, Set<string>>>();

export function shapeOf(object: string, body: unknown, subresource: string | undefined, sink: FactSink): string {
  const fields: Fields = new Map();
  if (Array.isArray(body)) flattenJsonPatch(asObjects(body), fields);
  else flatten(partOf(asObject(body), subresource), '', 0, fields);

  // Only saves work: the store drops repeats anyway.
  const byObject = offered.get(sink) ?? new Map<string, Set<string>>();
  if (byObject.size > REMEMBERED_OBJECTS) byObject.clear();
  const known = byObject.get(object);
  const leaves = new Set<string>();
  for (const [name, value] of fields) {
    const leaf = hashLeaf(name, value);
    leaves.add(leaf);
    if (known?.has(leaf)) continue;
    const hidden = SECRET_NAME.test(name) || value?.includes('PRIVATE KEY');
    const shown = hidden ? `(hidden ${leaf.slice(-4)})` : truncate(value ?? '', 200);
    sink.field({ object, leaf, name: asString(truncate(name, 300)), value: asString(shown) });
  }
  offered.set(sink, byObject.set(object, leaves));
  return [...leaves].toSorted().join(' ');
}
