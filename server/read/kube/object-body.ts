// Turns an object's body into its shape, a sorted list of the hashes of its fields, by which two writes are compared.
// The text behind each hash goes to the store separately.
import { sortBy, sumBy, uniqBy } from 'es-toolkit';
import type { FieldOwner, LeafText, Write } from '../../../shared/domain/facts';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import type { BodyLayout } from '../../../shared/domain/patches/body-layout';
import { PODS } from '../../../shared/domain/subject-kinds';
import type { JsonObject } from '../../../shared/lib/json-values';
import type { ReadContext } from '../read-context';
import { dropRepeatedPaths, selectWritablePart, takeApart } from './body-fields';
import { FieldMemory } from './field-memory';
import type { FieldTree, Leaf } from './field-tree';
import { parseJsonPatch } from './json-patch';

/** No real body's paths come near this length in all. A patch whose paths exceed it counts as having an unknown effect. */
const MAX_LAYOUT_PATHS_LENGTH = 2 ** 20;
const UNKNOWN_LAYOUT: BodyLayout = { operations: [{ op: 'unknown', pointer: [], fields: [], lists: [] }] };

const isTooLarge = (parts: readonly { path: string }[]): boolean =>
  sumBy(parts, ({ path }) => path.length) > MAX_LAYOUT_PATHS_LENGTH;

const sortByText = (leaves: readonly Leaf[]): Leaf[] =>
  sortBy(
    uniqBy(leaves, ({ leaf }) => leaf),
    ['leaf'],
  );

/** Sorts a body's fields by their numbers, which is enough unless two have the same path, or names with the same hash. */
function sortFields(fields: readonly Leaf[]): Leaf[] {
  const sorted = fields.toSorted((a, b) => a.order - b.order);
  const hasTie = sorted.some(({ order }, index) => order === sorted[index + 1]?.order);
  return hasTie ? sortByText(dropRepeatedPaths(fields)) : sorted;
}

function listJsonPatchLeaves(patch: unknown[], subresource: string, tree: FieldTree): LeafText[] {
  const parsed = parseJsonPatch(patch, subresource, tree);
  const operations = parsed.map(({ operation }) => operation);
  const parts = operations.flatMap(({ fields, lists }) => [...fields, ...lists]);
  const layout = isTooLarge(parts) ? UNKNOWN_LAYOUT : { operations };
  return [tree.getLayoutLeaf(JSON.stringify(layout)), ...sortByText(parsed.flatMap(({ fields }) => fields))];
}

function listObjectLeaves(body: JsonObject, subresource: string, partial: boolean, tree: FieldTree): LeafText[] {
  const { fields, lists } = takeApart(selectWritablePart(body, subresource), tree);
  // Each patch has a layout, which tells it from a JSON patch that an earlier release stored.
  if (!partial && lists.length === 0) return sortFields(fields);
  const layout = isTooLarge(lists) ? UNKNOWN_LAYOUT : { lists };
  return [tree.getLayoutLeaf(JSON.stringify(layout)), ...sortFields(fields)];
}

/** `sorted` has the layout's leaf first, which is also where its text sorts. */
function buildShape(owner: FieldOwner, sorted: readonly LeafText[], memory: FieldMemory): string {
  const leaves = sorted.map(({ leaf }) => leaf);
  memory.send(owner, sorted, leaves);
  return leaves.join(' ');
}

export function hashSavedObject(object: string, body: JsonObject, { path, sink }: ReadContext): string {
  const memory = FieldMemory.of(sink);
  const { fields } = takeApart(selectWritablePart(body), memory.getTree({ hidesEnvironment: true }));
  return buildShape({ object, path, isSaved: true }, sortFields(fields), memory);
}

/** `body` is a whole object or a patch, and a list is a JSON patch. */
export function hashAuditedBody(
  body: JsonObject | unknown[],
  { object, subresource, partial }: Pick<Write, 'object' | 'subresource' | 'partial'>,
  { path, sink }: ReadContext,
): string {
  const memory = FieldMemory.of(sink);
  // Writers do fight over a workload's environment, so its audited writes show the values. A pod's never do.
  const tree = memory.getTree({ hidesEnvironment: parseObjectKey(object).resource === PODS });
  const leaves = Array.isArray(body)
    ? listJsonPatchLeaves(body, subresource, tree)
    : listObjectLeaves(body, subresource, partial, tree);
  return buildShape({ object, path, isSaved: false }, leaves, memory);
}
