import { sortBy } from 'es-toolkit';
import { isFromObject } from '../../../shared/domain/facts';
import type { Evidence } from '../../../shared/domain/model';
import { CLUSTER_SERVICE_VERSIONS, parseObjectKey } from '../../../shared/domain/object-keys';
import { nameObject } from '../../../shared/format/incident-text';
import { formatDuration } from '../../../shared/format/values';
import { MINUTE, enclosingSpan } from '../../../shared/lib/time';
import { findTimedOrAgedBursts } from '../common/ages';
import { cite, distinctReasons } from '../common/citations';
import { judgeAfterInstall } from '../common/install-period';
import { labelRepeats } from '../common/labelled-facts';
import { formatCsvPhase, lastSeenAt, type Snapshot } from '../common/latest-snapshots';
import { ocGet } from '../common/oc-commands';
import { defineRule, type DraftFinding, type RuleContext } from '../rule';
import { listReinstallsBySource, type Reinstall } from './reinstalls';

const DEFAULTS = { reinstalls: 3, minutes: 60 };

/** The CSV's own history has every phase since the oldest that it lists, so no other source can add one there. */
const isInOwnHistory = ({ at }: Reinstall, objects: readonly Snapshot[]): boolean =>
  at !== null &&
  objects.some((csv) => at >= (csv.phases?.[0]?.at ?? Infinity) && at <= (lastSeenAt(csv) ?? csv.latest ?? 0));

/** A merged event belongs as a whole to the window that has its last time. */
const findRecordTime = ({ at, snapshot }: Reinstall): number | null => (snapshot.via === 'event' ? snapshot.at : at);

function draftLoop(context: RuleContext, object: string, loop: Reinstall[], minReinstalls: number): DraftFinding {
  const span = enclosingSpan(loop.map(({ at }) => at));
  const duration = span && span.to - span.from;
  // An event's count includes retries, and a table's rows have no times of their own.
  const isProven = span && loop.every(({ snapshot }) => isFromObject(snapshot) || snapshot.via === 'log');
  const citeReinstall = (reinstall: Reinstall): Evidence =>
    cite(reinstall.snapshot, reinstall.at, `${context.subjectName(object)} entered ${formatCsvPhase(reinstall)}`);
  const when = duration === null ? 'in rows that have no times' : `in ${formatDuration(duration)}`;
  // Like a flap, a loop has ended only once the data has gone on without it for as long as it takes to show.
  const mayGoOn = span && (context.now ?? 0) - span.to <= ((span.to - span.from) * minReinstalls) / loop.length;
  return {
    object,
    ongoing: mayGoOn || undefined,
    confidence: isProven ? 'proven' : 'likely',
    ...(span ?? { from: null, to: null }),
    count: loop.length,
    reasons: distinctReasons(loop),
    title: `${nameObject(object)} went back to installing ${loop.length} times`,
    summary: `CSV ${parseObjectKey(object).name} went back to installing ${loop.length} times ${when}.`,
    facts: [labelRepeats('Reinstalled', loop.length, duration, span ? undefined : when)],
    nextStep: { advice: 'Its phase history says what OLM found wrong each time', command: ocGet(object) },
    // A merged event is one record, whose earlier times are only estimated.
    evidence: loop
      .filter(({ snapshot }, index) => snapshot.via !== 'event' || loop[index + 1]?.snapshot !== snapshot)
      .map(citeReinstall),
  };
}

function judgeCsv(context: RuleContext, object: string, snapshots: Snapshot[], thresholds: typeof DEFAULTS) {
  const objects = snapshots.filter(isFromObject);
  const drafts = listReinstallsBySource(snapshots).flatMap((all) => {
    const inWindow = all.filter((reinstall) => (findRecordTime(reinstall) ?? Infinity) >= (context.range?.from ?? 0));
    return judgeAfterInstall(context, inWindow, (reinstalls) => {
      const loop = findTimedOrAgedBursts(reinstalls, thresholds.reinstalls, thresholds.minutes * MINUTE);
      const isNews = loop.some((reinstall) => isFromObject(reinstall.snapshot) || !isInOwnHistory(reinstall, objects));
      return isNews ? draftLoop(context, object, loop, thresholds.reinstalls) : null;
    });
  });
  const [best] = sortBy(drafts, [
    ({ severity }) => severity === 'info',
    ({ confidence }) => confidence !== 'proven',
    ({ count = 0 }) => -count,
  ]);
  return best ?? [];
}

export const installLoop = defineRule({
  kind: 'install-loop',
  explanation: 'A CSV keeps going back to installing. One relapse, as when its pods move, is normal.',
  signal: 'objects',
  objectResources: [CLUSTER_SERVICE_VERSIONS],
  thresholds: DEFAULTS,
  judge: (context, thresholds) =>
    [...context.snapshots].flatMap(([object, snapshots]) => judgeCsv(context, object, snapshots, thresholds)),
});
