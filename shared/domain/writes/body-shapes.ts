// A shape stands in for a request's body without storing it. It is a space-separated list with one leaf for each field,
// and a leaf is a hash of the field's name followed by a hash of its value. Comparing shapes shows which field changed
// and whether it changed back, in whatever order the bodies were read.
import { shortHash } from '../../lib/hash';
import { isAccepted, type LeafText, type Write } from '../facts';

const NAME_HASH_LENGTH = 6;
const VALUE_HASH_LENGTH = 5;
export const LEAF_LENGTH = NAME_HASH_LENGTH + VALUE_HASH_LENGTH;
/** The value hash of a field that a body lacks or that a patch removes. */
export const ABSENT = '';
export const ABSENT_TEXT = '(absent)';
/** The value hash of a field that a patch may have changed, because it is not known which item an index means. */
export const UNKNOWN = '?';
const SECRET_FIELD_NAME = /passw|token|credential|api_?key|private|secret(?!name|ref|keyref)/i;

export const hashName = (name: string): string => shortHash(name, NAME_HASH_LENGTH);

export const hashValue = (value: string | null): string =>
  value === null ? ABSENT : shortHash(value, VALUE_HASH_LENGTH);

export const hashLeaf = (name: string, value: string | null): string => hashName(name) + hashValue(value);

export const listLeaves = (shape: string): string[] => shape.split(' ').filter(Boolean);

export function listDistinctLeaves(writes: readonly Write[]): string[] {
  const leaves = new Set<string>();
  for (const shape of new Set(writes.map((write) => write.shape)))
    for (const leaf of listLeaves(shape ?? '')) leaves.add(leaf);
  return [...leaves];
}

/** Returns the hashes of a leaf's name and value. */
export const splitLeaf = (leaf: string): [field: string, value: string] => [
  leaf.slice(0, NAME_HASH_LENGTH),
  leaf.slice(NAME_HASH_LENGTH),
];

export const suggestsSecret = (name: string): boolean => SECRET_FIELD_NAME.test(name);

/** What is shown in place of a value that is not stored. Two values can still be told apart. */
export const describeHiddenValue = (leaf: string): string => `(hidden ${leaf.slice(-4)})`;

/** Whether the write has a body that shows all that it changed. */
export const hasKnownEffect = ({ shape }: Write): boolean => shape !== null && !shape.includes(UNKNOWN);

/** A write's change to one field. The field's name and both values are hashes. */
export interface FieldChange {
  write: Write;
  field: string;
  /** Undefined if no earlier body shows the field's value. */
  before: string | undefined;
  after: string;
}

/** A write to `/scale` changes the object itself. `/status` has its own writers, and other subresources are actions. */
export const effectiveSubresource = ({ subresource }: Write): string => (subresource === 'scale' ? '' : subresource);

/**
 * Lists the leaves of `shape` whose values differ from those in `earlier`, or returns null if the two have different
 * fields. Most writes change a few values of many, and this finds them without taking the shapes apart.
 */
function listChangedLeaves(earlier: string, shape: string): string[] | null {
  if (earlier.length !== shape.length) return null;
  const leaves: string[] = [];
  for (let index = 0; index < shape.length; index++) {
    if (earlier.charCodeAt(index) === shape.charCodeAt(index)) continue;
    const start = shape.lastIndexOf(' ', index) + 1;
    const [before, after] = [earlier.slice(start, start + LEAF_LENGTH), shape.slice(start, start + LEAF_LENGTH)];
    if (index < start + NAME_HASH_LENGTH || before.includes(' ') || after.includes(' ')) return null;
    leaves.push(after);
    index = start + LEAF_LENGTH - 1;
  }
  return leaves;
}

/**
 * Finds what each accepted write changed. The writes must be those to one subresource of one object, oldest first, as
 * `resolvePatches` returns them.
 */
export function findFieldChanges(writes: readonly Write[]): FieldChange[] {
  const changes: FieldChange[] = [];
  const values = new Map<string, string>();
  // Once a whole body has been seen, a field without a value is known to be absent.
  let sawWholeBody = false;
  let previous: { shape: string; partial: boolean } | undefined;
  for (const write of writes) {
    const { shape, partial } = write;
    if (!isAccepted(write) || shape === null || shape === previous?.shape) continue;
    const changedLeaves = previous && !previous.partial ? listChangedLeaves(previous.shape, shape) : null;
    previous = { shape, partial };
    const newValues = new Map((changedLeaves ?? listLeaves(shape)).map(splitLeaf));
    if (!partial && !changedLeaves)
      for (const field of values.keys()) if (!newValues.has(field)) newValues.set(field, ABSENT);
    for (const [field, after] of newValues) {
      const before = values.get(field) ?? (sawWholeBody ? ABSENT : undefined);
      if (before !== after && before !== UNKNOWN && after !== UNKNOWN) changes.push({ write, field, before, after });
      if (after === ABSENT && (sawWholeBody || !partial)) values.delete(field);
      else values.set(field, after);
    }
    sawWholeBody ||= !partial;
  }
  return changes;
}

/** Turns the hashes in one object's field changes back into text, as far as the store kept it. */
export function createFieldLookup(fields: readonly LeafText[]) {
  const names = new Map(fields.map(({ leaf, name }) => [leaf.slice(0, NAME_HASH_LENGTH), name]));
  const values = new Map(fields.map(({ leaf, value }) => [leaf, value]));
  return {
    name: (nameHash: string): string => names.get(nameHash) ?? '(a field whose name was not kept)',
    value: (nameHash: string, valueHash: string): string =>
      valueHash === ABSENT ? ABSENT_TEXT : (values.get(nameHash + valueHash) ?? '(a value that was not kept)'),
  };
}

/** Finds the accepted writes that provably changed nothing. The writes must be those to one object, oldest first. */
export function findNoOpWrites(writes: readonly Write[]): Set<Write> {
  const noOps = new Set<Write>();
  const resultVersions = new Set<string>();
  let previous: Write | undefined;
  let lastVersioned: Write | undefined;
  for (const write of writes) {
    if (!isAccepted(write) || (write.verb !== 'update' && write.verb !== 'patch')) continue;
    const { sentVersion, resultVersion, shape } = write;
    if (resultVersion !== null) {
      if (resultVersion === sentVersion || resultVersions.has(resultVersion)) noOps.add(write);
      resultVersions.add(resultVersion);
    } else if (sentVersion === null && shape && shape === previous?.shape && hasKnownEffect(write)) noOps.add(write);
    // If the server accepts the same resourceVersion twice, the first of the two writes did not change the object.
    if (sentVersion !== null) {
      if (lastVersioned?.sentVersion === sentVersion && lastVersioned.resultVersion === null) noOps.add(lastVersioned);
      lastVersioned = write;
    }
    previous = write;
  }
  return noOps;
}

export type FieldLookup = ReturnType<typeof createFieldLookup>;
