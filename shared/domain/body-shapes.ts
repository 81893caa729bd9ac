// A shape stands for a body without holding it: one "leaf" per field, a hash of its name and then of its value.
// Shapes show which field changed and whether it changed back, in whatever order the bodies were read.
import { shortHash } from '../lib/hash';
import { isAccepted, type Write } from './facts';

const NAME_LENGTH = 6;
/** The value of a field that a body lacks or that a patch removes. */
const ABSENT = '';

export const hashLeaf = (name: string, value: string | null): string =>
  shortHash(name, NAME_LENGTH) + (value === null ? ABSENT : shortHash(value, 5));

export interface FieldChange {
  write: Write;
  /** The hash of the field's name. */
  field: string;
  /** Undefined where no earlier body shows the field's state. */
  before: string | undefined;
  after: string;
}

/** Status has its own writers; `/scale` is a part of the object proper. Other subresources are actions. */
export const effectiveSubresource = ({ subresource }: Write): string => (subresource === 'scale' ? '' : subresource);

/** What each accepted write changed. The writes are one lane of one object, oldest first. */
export function findFieldChanges(writes: readonly Write[]): FieldChange[] {
  const changes: FieldChange[] = [];
  const state = new Map<string, string>();
  let whole = false;
  let previous: string | null = null;
  for (const write of writes) {
    if (!isAccepted(write) || write.shape === null || write.shape === previous) continue;
    previous = write.shape;
    const leaves = write.shape.split(' ').filter(Boolean);
    const next = new Map(leaves.map((leaf) => [leaf.slice(0, NAME_LENGTH), leaf.slice(NAME_LENGTH)]));
    if (!write.partial) for (const field of state.keys()) if (!next.has(field)) next.set(field, ABSENT);
    for (const [field, after] of next) {
      const before = state.get(field) ?? (whole ? ABSENT : undefined);
      if (before !== after) changes.push({ write, field, before, after });
      if (after === ABSENT && (whole || !write.partial)) state.delete(field);
      else state.set(field, after);
    }
    whole ||= !write.partial;
  }
  return changes;
}

/** Turns one object's hashes back into text, as far as the store kept it. */
export function createFieldLookup(fields: readonly { leaf: string; name: string; value: string }[]): {
  name: (field: string) => string;
  value: (field: string, value: string) => string;
} {
  const names = new Map(fields.map(({ leaf, name }) => [leaf.slice(0, NAME_LENGTH), name]));
  const values = new Map(fields.map(({ leaf, value }) => [leaf, value]));
  return {
    name: (field) => names.get(field) ?? '(a field whose name was not kept)',
    value: (field, value) =>
      value === ABSENT ? '(absent)' : (values.get(field + value) ?? '(a value that was not kept)'),
  };
}

/** The accepted writes that provably left the object as it was. The writes are one object's, oldest first. */
export function findNoOpWrites(writes: readonly Write[]): Set<Write> {
  const noOps = new Set<Write>();
  const results = new Set<string>();
  let previous: Write | undefined;
  let lastVersioned: Write | undefined;
  for (const write of writes) {
    if (!isAccepted(write) || (write.verb !== 'update' && write.verb !== 'patch')) continue;
    const { sentVersion, resultVersion, shape } = write;
    if (resultVersion !== null) {
      if (resultVersion === sentVersion || results.has(resultVersion)) noOps.add(write);
      results.add(resultVersion);
    } else if (sentVersion === null && shape && shape === previous?.shape) noOps.add(write);
    // The log has the version that was sent. If the server accepts it again, the earlier write had not moved it.
    if (sentVersion !== null) {
      if (lastVersioned?.sentVersion === sentVersion && lastVersioned.resultVersion === null) noOps.add(lastVersioned);
      lastVersioned = write;
    }
    previous = write;
  }
  return noOps;
}
