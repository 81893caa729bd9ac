// Takes a body apart into its fields, and notes the items of its lists.
import { pick } from 'es-toolkit';
import { listItemKeys, type ListLayout } from '../../../shared/domain/patches/body-layout';
import { asObject, asObjects, asString, isObject, type JsonObject } from '../../../shared/lib/json-values';
import { LIMITS } from '../io/read-limits';
import type { FieldPath, FieldTree, Leaf } from './field-tree';

/** This is deep enough for a container's environment. Anything deeper counts as one field. */
const MAX_FIELD_DEPTH = 9;
const LAST_APPLIED = 'metadata.annotations.kubectl.kubernetes.io/last-applied-configuration';
const WRITABLE_METADATA = ['labels', 'annotations', 'ownerReferences', 'finalizers'];

export interface BodyParts {
  /** In the order of the body. */
  fields: Leaf[];
  lists: ListLayout[];
}

export const getItemName = (item: JsonObject): string => asString(item.name) || asString(item.type);

/** Writes JSON with sorted keys, so that the text does not depend on their order. */
function toSortedJson(value: unknown, depth: number): string {
  if (depth > LIMITS.nesting) return '…';
  if (Array.isArray(value)) return `[${value.map((item) => toSortedJson(item, depth + 1)).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? '';
  const keys = Object.keys(value).toSorted();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${toSortedJson(value[key], depth + 1)}`).join(',')}}`;
}

function describeList(path: string, items: JsonObject[], order: unknown): ListLayout {
  const deleted = items.flatMap((item, index) => (item.$patch === 'delete' ? index : []));
  return {
    path,
    names: items.map(getItemName),
    deleted: deleted.length > 0 ? deleted : undefined,
    order: order === undefined ? undefined : asObjects(order).map(getItemName),
  };
}

/** `start` and `startDepth` say where in its object the body is. */
export function takeApart(body: unknown, tree: FieldTree, start = '', startDepth = 0): BodyParts {
  const parts: BodyParts = { fields: [], lists: [] };
  /** `order` is the directive that a strategic merge patch may have beside a list. */
  function collect(value: unknown, path: FieldPath, depth: number, order?: unknown): void {
    if (value === undefined || path.text === LAST_APPLIED) return;
    if (isObject(value) && depth < MAX_FIELD_DEPTH) {
      for (const key in value) {
        // Keys such as $setElementOrder are directives of a patch, not fields.
        if (key[0] === '$') continue;
        const itemOrder = Array.isArray(value[key]) ? value[`$setElementOrder/${key}`] : undefined;
        collect(value[key], tree.getKeyPath(path, key), depth + 1, itemOrder);
      }
    } else if (Array.isArray(value) && value.every(isObject) && depth < MAX_FIELD_DEPTH) {
      const list = describeList(path.text, value, order);
      parts.lists.push(list);
      for (const [index, key] of listItemKeys(list.names).entries())
        collect(value[index], tree.getItemPath(path, key), depth + 1);
    } else {
      const text = value === null || typeof value === 'string' ? value : toSortedJson(value, depth);
      parts.fields.push(tree.getLeaf(path, text));
    }
  }
  collect(body, tree.getPath(start), startDepth);
  return parts;
}

/** A key with a dot can have the same path as a nested field. The last value at a path counts. */
export const dropRepeatedPaths = (fields: readonly Leaf[]): Leaf[] => [
  ...new Map(fields.map((leaf) => [leaf.path, leaf])).values(),
];

/** Returns the part of a body that a write to the subresource can change. Of a saved object, the status counts too. */
export function selectWritablePart(body: JsonObject, subresource?: string): JsonObject {
  if (subresource === 'status') return { status: body.status };
  if (subresource === 'scale') return { spec: { replicas: asObject(body.spec).replicas } };
  const { apiVersion: _apiVersion, kind: _kind, '@type': _type, metadata, status, ...rest } = body;
  const writableMetadata = pick(asObject(metadata), WRITABLE_METADATA);
  return { ...rest, metadata: writableMetadata, status: subresource === undefined ? status : undefined };
}
