import type { CsvPhase } from '../../../shared/domain/facts';
import type { Evidence } from '../../../shared/domain/model';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import { nameObject } from '../../../shared/format/incident-text';
import { formatDuration } from '../../../shared/format/values';
import { MINUTE, enclosingSpan } from '../../../shared/lib/time';
import { findBursts, sortByTime } from '../common/bursts';
import { cite, distinctReasons } from '../common/citations';
import { judgeAfterInstall } from '../common/install-period';
import { labelRepeats } from '../common/labelled-facts';
import { formatCsvPhase, type Snapshot } from '../common/latest-snapshots';
import { ocGet } from '../common/oc-commands';
import { defineRule } from '../rule';

const FINISHED_PHASES = new Set(['Succeeded', 'Failed']);
const INSTALLING_PHASES = new Set(['Pending', 'InstallReady', 'Installing']);

/** The phase in which a CSV that had finished began to install again, and the snapshot that shows it. */
type Reinstall = CsvPhase & { at: number; snapshot: Snapshot };

/** Oldest first. Each snapshot holds the CSV's last twenty phases, so several may show the same reinstall. */
function listReinstalls(snapshots: readonly Snapshot[], notBefore: number): Reinstall[] {
  const byTime = new Map<number, Reinstall>();
  for (const snapshot of snapshots) {
    const { phases = [] } = snapshot;
    for (const [index, { at, ...entry }] of phases.entries()) {
      const isReinstall = FINISHED_PHASES.has(phases[index - 1]?.phase ?? '') && INSTALLING_PHASES.has(entry.phase);
      if (isReinstall && at !== null && at >= notBefore) byTime.set(at, { ...entry, at, snapshot });
    }
  }
  return sortByTime([...byTime.values()]);
}

export const installLoop = defineRule({
  kind: 'install-loop',
  explanation: 'A CSV keeps going back to installing. One relapse, as when its pods move, is normal.',
  signal: 'objects',
  thresholds: { reinstalls: 3, minutes: 60 },
  judge: (context, thresholds) =>
    [...context.snapshots].flatMap(([object, snapshots]) =>
      judgeAfterInstall(context, listReinstalls(snapshots, context.range?.from ?? 0), (reinstalls) => {
        const loop = findBursts(reinstalls, thresholds.reinstalls, thresholds.minutes * MINUTE);
        const span = enclosingSpan(loop.map(({ at }) => at));
        if (!span) return null;
        const citeReinstall = (reinstall: Reinstall): Evidence =>
          cite(reinstall.snapshot, reinstall.at, `${context.subjectName(object)} entered ${formatCsvPhase(reinstall)}`);
        return {
          object,
          ...span,
          count: loop.length,
          reasons: distinctReasons(loop),
          title: `${nameObject(object)} went back to installing ${loop.length} times`,
          summary: `CSV ${parseObjectKey(object).name} went back to installing ${loop.length} times in ${formatDuration(span.to - span.from)}.`,
          facts: [labelRepeats('Reinstalled', loop.length, span.to - span.from)],
          nextStep: { advice: 'Its phase history says what OLM found wrong each time', command: ocGet(object) },
          evidence: loop.map(citeReinstall),
        };
      }),
    ),
});
