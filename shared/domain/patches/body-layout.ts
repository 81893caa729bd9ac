// A JSON patch names a list's item by its index, and a body's field by the item's name. To match the two later, an
// audited body's shape begins with one leaf that stands for its layout. That leaf's text is the layout as JSON.
import { shortHash } from '../../lib/hash';
import { LEAF_LENGTH } from '../writes/body-shapes';

/** No field's leaf begins with this. */
export const LAYOUT_MARK = '#';

/** A list of objects. `names` has each item's `name` or `type`, which is empty if it has neither. */
export interface ListLayout {
  path: string;
  names: string[];
  /** The indexes of the items that a strategic merge patch deletes. */
  deleted?: number[];
  /** The order that a strategic merge patch gives the list. */
  order?: string[];
}

/** One operation of a JSON patch. The paths of its fields and lists go on from where its pointer ends. */
export interface PatchOperation {
  /** The values that a `move` or a `copy` writes are not in the patch, so what it does is unknown. */
  op: 'add' | 'replace' | 'remove' | 'unknown';
  pointer: string[];
  fields: { path: string; leaf: string }[];
  lists: ListLayout[];
  /** The value's name as an item of a list. It is undefined if the value is no object. */
  itemName?: string;
  /** A field's text does not tell the string "1" from the number. */
  isString?: boolean;
}

export interface BodyLayout {
  lists?: ListLayout[];
  operations?: PatchOperation[];
}

/** Items go by name where each has its own, so that an insertion does not change all that follow it. */
export const hasNamedItems = (names: readonly string[]): boolean =>
  new Set(names).size === names.length && !names.includes('');

/** Returns what stands in the brackets of each item's path. */
export const listItemKeys = (names: readonly string[]): readonly string[] =>
  hasNamedItems(names) ? names : names.map((_name, index) => String(index));

/** Whether a pointer's segment can be a position in a list. `-` is the position after the last item. */
export const isListPosition = (segment: string): boolean => /^(?:\d{1,9}|-)$/.test(segment);

export const hashLayout = (json: string): string => LAYOUT_MARK + shortHash(json, LEAF_LENGTH - LAYOUT_MARK.length);

/** `layoutLeaf` is undefined for a whole body without lists, and for all that a release before layouts stored. */
export function splitShape(shape: string): { layoutLeaf?: string; fieldLeaves: string } {
  if (!shape.startsWith(LAYOUT_MARK)) return { fieldLeaves: shape };
  return { layoutLeaf: shape.slice(0, LEAF_LENGTH), fieldLeaves: shape.slice(LEAF_LENGTH + 1) };
}
