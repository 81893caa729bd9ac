import { maxBy } from 'es-toolkit';
import type { ManagedFieldsEntry, SnapshotFact, WithSource, Write } from '../../shared/domain/facts';

/**
 * The writes that successive looks at one object prove. Each changed look is at least one write, by the manager whose
 * `managedFields` entry moved. Writes that changed nothing, or fell between two looks, are missed: it is a lower bound.
 */
export function inferWrites(snapshots: readonly WithSource<SnapshotFact>[]): Write[] {
  const looks = snapshots.filter(({ shape }) => shape !== undefined);
  return looks.flatMap((look, index): Write[] => {
    const previous = looks[index - 1];
    if (!previous || (previous.shape === look.shape && previous.generation === look.generation)) return [];
    const before = new Set(previous.managers?.map((entry) => JSON.stringify(entry)));
    const moved = look.managers?.filter((entry) => !before.has(JSON.stringify(entry))) ?? [];
    // Times are whole seconds. Within one, the writer is the manager that gained fields.
    const gained = ({ manager, fields }: ManagedFieldsEntry): number => {
      const had = previous.managers?.flatMap((old) => (old.manager === manager ? old.fields : [])) ?? [];
      // One that loses `data.key` may be left with `data`, which is no gain.
      return fields.filter((field) => !had.some((old) => old === field || old.startsWith(`${field}.`))).length;
    };
    const writer = maxBy(moved.length > 0 ? moved : (look.managers ?? []), (entry) => (entry.at ?? 0) + gained(entry));
    const at = look.at ?? writer?.at ?? look.latest;
    if (at === null || !writer) return [];
    const { object, shape = null, path, line, order } = look;
    const blank = {
      latency: null,
      auditId: '',
      user: '',
      sentVersion: null,
      resultVersion: null,
      partial: false,
      heartbeat: false,
    };
    return [
      {
        ...blank,
        at,
        request: order,
        verb: 'update',
        manager: writer.manager,
        object,
        subresource: '',
        code: 0,
        shape,
        path,
        line,
      },
    ];
  });
}
