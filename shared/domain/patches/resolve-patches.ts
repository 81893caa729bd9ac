// Gives each patch the shape that names its fields as a whole body does, so that `containers/0/image` and
// `containers[app].image` are one field. This needs the object's writes in order, so it cannot be done while reading.
import { isEqual, memoize } from 'es-toolkit';
import { groupBy } from '../../lib/lists';
import { isAccepted, type LeafText, type Write } from '../facts';
import {
  createFieldLookup,
  effectiveSubresource,
  listLeaves,
  splitLeaf,
  type FieldLookup,
} from '../writes/body-shapes';
import { applyInUnknownItem, applyOperation } from './apply-json-patch';
import { applyMergePatch } from './apply-merge-patch';
import { isListPosition, splitShape, type BodyLayout, type PatchOperation } from './body-layout';
import { KnownObject, LeafTexts } from './known-object';

/** Releases before layouts named a JSON patch's fields by its pointer, such as `containers.0.image`. */
const FORMER_INDEX = /\.(?:\d{1,9}|-)(?=\.|$)/;

export interface ResolvedWrites {
  writes: readonly Write[];
  fields: FieldLookup;
}

interface Body {
  write: Write;
  /** Null if the write has no body. */
  fieldLeaves: string | null;
  layout?: BodyLayout;
}

const isWhole = ({ write, fieldLeaves }: Body): boolean => !write.partial && fieldLeaves !== null;

const mayMoveItems = ({ op, pointer, lists }: PatchOperation): boolean =>
  op === 'unknown' || lists.length > 0 || isListPosition(pointer.at(-1) ?? '');

/** A list that all whole bodies show alike was the same before the first of them, unless a patch moved its items. */
function assumeUnchangedLists(known: KnownObject, bodies: readonly Body[]): void {
  const earlier = bodies.slice(0, Math.max(0, bodies.findIndex(isWhole)));
  if (earlier.length === 0 || earlier.some(({ layout }) => !layout || layout.operations?.some(mayMoveItems))) return;
  const [first, ...others] = new Set(bodies.filter(isWhole).map(({ layout }) => layout));
  for (const list of first?.lists ?? []) {
    const isUnchanged = others.every((layout) => layout?.lists?.some((other) => isEqual(other, list)));
    if (isUnchanged) known.lists.set(list.path, list.names);
  }
}

/** The operations of such a patch were not stored, so an index in it is never resolved. */
function applyFormerPatch(known: KnownObject, leaves: readonly string[], isBodyField: (field: string) => boolean) {
  for (const leaf of leaves) {
    const [field] = splitLeaf(leaf);
    const name = known.texts.names.get(field) ?? '';
    const index = name.search(FORMER_INDEX);
    if (index < 0 || isBodyField(field)) known.writeLeaf(leaf);
    else applyInUnknownItem(known, name.slice(0, index), name, leaf);
  }
  known.forgetLists('');
}

/** `bodies` are those of the accepted writes to one subresource. Returns the new shape of each patch. */
function resolveShapes(bodies: readonly Body[], texts: LeafTexts): [Write, string][] {
  const known = new KnownObject(texts, bodies.some(isWhole));
  const isBodyField = memoize((field: string) =>
    bodies.some((body) => isWhole(body) && ` ${body.fieldLeaves}`.includes(` ${field}`)),
  );
  assumeUnchangedLists(known, bodies);
  return bodies.flatMap(({ write, fieldLeaves, layout }): [Write, string][] => {
    if (fieldLeaves === null) known.forgetLists('');
    else if (!write.partial) known.replaceBody(fieldLeaves, layout?.lists ?? []);
    else {
      if (!layout) applyFormerPatch(known, listLeaves(fieldLeaves), isBodyField);
      else if (layout.operations) for (const operation of layout.operations) applyOperation(known, operation);
      else applyMergePatch(known, listLeaves(fieldLeaves), layout.lists ?? []);
      return [[write, known.takeShape()]];
    }
    return [];
  });
}

/** The writes must be those to one object, oldest first. The shapes that are returned have no layouts. */
export function resolvePatches(writes: readonly Write[], fieldTexts: readonly LeafText[]): ResolvedWrites {
  if (writes.every(({ shape }) => shape === null)) return { writes, fields: createFieldLookup(fieldTexts) };
  const texts = new LeafTexts(fieldTexts);
  const findLayout = memoize((leaf: string | undefined) => {
    const json = texts.byLeaf.get(leaf ?? '')?.value;
    return json === undefined ? undefined : (JSON.parse(json) as BodyLayout);
  });
  const bodies = writes.map((write): Body => {
    if (write.shape === null) return { write, fieldLeaves: null };
    const { layoutLeaf, fieldLeaves } = splitShape(write.shape);
    return { write, fieldLeaves, layout: findLayout(layoutLeaf) };
  });
  const accepted = bodies.filter(({ write }) => isAccepted(write));
  const withPatches = [...groupBy(accepted, ({ write }) => effectiveSubresource(write)).values()].filter((group) =>
    group.some(({ write, fieldLeaves }) => write.partial && fieldLeaves !== null),
  );
  const shapes = new Map(withPatches.flatMap((group) => resolveShapes(group, texts)));
  const resolved = bodies.map(({ write, fieldLeaves }) => {
    const shape = shapes.get(write) ?? fieldLeaves;
    return shape === write.shape ? write : { ...write, shape };
  });
  return { writes: resolved, fields: createFieldLookup([...texts.byLeaf.values()]) };
}
