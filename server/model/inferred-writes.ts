// Infers writes from successive snapshots of an object, for times that no audit log covers.
import { maxBy } from 'es-toolkit';
import type { ManagedFieldsEntry, SnapshotFact, WithSource, Write } from '../../shared/domain/facts';

/** Snapshots show nothing of the request, so an inferred write is a plain update with these details left empty. */
const PLAIN_UPDATE = { verb: 'update', subresource: '', partial: false, heartbeat: false };
const UNKNOWN_DETAILS = { latency: null, auditId: '', user: '', code: 0, sentVersion: null, resultVersion: null };

function countGainedFields({ manager, fields }: ManagedFieldsEntry, before: readonly ManagedFieldsEntry[]): number {
  const oldFields = before.flatMap((entry) => (entry.manager === manager ? entry.fields : []));
  // A manager that loses `data.key` may be left with `data`, which is no gain.
  return fields.filter((field) => !oldFields.some((old) => old === field || old.startsWith(`${field}.`))).length;
}

/** The writer is the manager whose `managedFields` entry changed last. */
function findWriter(before: readonly ManagedFieldsEntry[] = [], after: readonly ManagedFieldsEntry[] = []) {
  const oldEntries = new Set(before.map((entry) => JSON.stringify(entry)));
  const changed = after.filter((entry) => !oldEntries.has(JSON.stringify(entry)));
  // The times are whole seconds, so adding a microsecond for each gained field only breaks ties.
  return maxBy(changed.length > 0 ? changed : after, (entry) => (entry.at ?? 0) + countGainedFields(entry, before));
}

/** This is a lower bound: it misses writes that changed nothing, and all but the last write between two snapshots. */
export function inferWrites(snapshots: readonly WithSource<SnapshotFact>[]): Write[] {
  const comparable = snapshots.filter(({ shape }) => shape !== undefined);
  return comparable.flatMap((snapshot, index): Write[] => {
    const { object, shape = null, generation, order: request, path, line } = snapshot;
    const previous = comparable[index - 1];
    if (!previous || (previous.shape === shape && previous.generation === generation)) return [];
    const writer = findWriter(previous.managers, snapshot.managers);
    const at = snapshot.at ?? writer?.at ?? snapshot.latest;
    if (at === null || !writer) return [];
    return [{ ...PLAIN_UPDATE, ...UNKNOWN_DETAILS, at, request, manager: writer.manager, object, shape, path, line }];
  });
}
