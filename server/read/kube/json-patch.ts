// Reads the operations of a JSON patch (RFC 6902). Which item an index means is decided later, from the other bodies.
import { isListPosition, type PatchOperation } from '../../../shared/domain/patches/body-layout';
import { asObject, asObjects, asString, isObject, type JsonObject } from '../../../shared/lib/json-values';
import { dropRepeatedPaths, getItemName, selectWritablePart, takeApart } from './body-fields';
import { MAX_NAME_LENGTH, type FieldTree, type Leaf } from './field-tree';

export interface ParsedOperation {
  operation: PatchOperation;
  /** The leaves that it writes. */
  fields: Leaf[];
}

function parsePointer(pointer: unknown): string[] {
  const segments = asString(pointer).split('/').slice(1);
  return segments.map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~').slice(0, MAX_NAME_LENGTH));
}

/** Returns what counts of a value that is written to the pointer, as in a whole body, or undefined if nothing does. */
function selectWritableValue(pointer: readonly string[], value: unknown, subresource: string): unknown {
  const [first, second] = pointer;
  if (first === undefined) return selectWritablePart(asObject(value), subresource);
  const part = selectWritablePart({ [first]: second === undefined ? value : { [second]: value } }, subresource)[first];
  return second === undefined ? part : asObject(part)[second];
}

function parseOperation(
  op: PatchOperation['op'],
  target: unknown,
  written: unknown,
  subresource: string,
  tree: FieldTree,
) {
  const pointer = parsePointer(target);
  const value = selectWritableValue(pointer, written ?? null, subresource);
  if (value === undefined) return [];
  const itemName = isObject(value) ? getItemName(value) : undefined;
  // An item's name belongs in the path, because it may show that the item's value is a secret.
  const isNamedItem = itemName && isListPosition(pointer.at(-1) ?? '');
  const base = isNamedItem ? `${pointer.slice(0, -1).join('.')}[${itemName}]` : pointer.join('.');
  const parts = takeApart(value, tree, base, pointer.length);
  const fields = dropRepeatedPaths(parts.fields);
  const operation: PatchOperation = {
    op,
    pointer,
    fields: fields.map(({ path, leaf }) => ({ path: path.slice(base.length), leaf })),
    lists: parts.lists.map((list) => ({ ...list, path: list.path.slice(base.length) })),
    itemName,
    isString: typeof value === 'string' || undefined,
  };
  return [{ operation, fields }];
}

export function parseJsonPatch(patch: unknown[], subresource: string, tree: FieldTree): ParsedOperation[] {
  return asObjects(patch).flatMap(({ op, path, from, value }: JsonObject) => {
    if (op === 'test') return [];
    if (op === 'add' || op === 'replace') return parseOperation(op, path, value, subresource, tree);
    if (op === 'remove') return parseOperation(op, path, null, subresource, tree);
    return (op === 'move' ? [from, path] : [path]).flatMap((end) =>
      parseOperation('unknown', end, null, subresource, tree),
    );
  });
}
