import { differenceBy, intersection } from 'es-toolkit';
import { isAccepted, type Write } from '../../../shared/domain/facts';
import type { Episode } from '../../../shared/domain/model';
import { findFieldChanges, findNoOpWrites, type FieldLookup } from '../../../shared/domain/writes/body-shapes';
import { listActors, writerKey, writerName } from '../../../shared/domain/writes/writers';
import { nameObject } from '../../../shared/format/incident-text';
import { formatCount, formatDuration } from '../../../shared/format/values';
import { differences, groupBy, lowerMedian } from '../../../shared/lib/lists';
import { MINUTE, enclosingSpan } from '../../../shared/lib/time';
import { findBursts, needsCoverage } from '../common/bursts';
import { citeNote } from '../common/citations';
import { createSingleWriterEpisode, mergeAlike } from '../common/episode-building';
import { judgeAfterInstall } from '../common/install-period';
import { labelPeriod, labelRepeats } from '../common/labelled-facts';
import { ocGet, ocGetManagedFields } from '../common/oc-commands';
import { defineRule, type DraftFinding, type RuleContext } from '../rule';
import { ACCEPTED_UPDATES } from './write-filters';

/**
 * `writes` wasted writes within `minutes` are a warning. At any pace, `slowWrites` of them in an audit log, or
 * `rewrites` in a controller's log, are for information.
 */
const DEFAULTS = { writes: 20, minutes: 5, slowWrites: 10, rewrites: 3 };
type LoopThresholds = typeof DEFAULTS;

const STATUS_FIELD = /^status\b/;

const minWastedWrites = ({ writes, slowWrites }: LoopThresholds): number => Math.min(writes, slowWrites);

/** The writes by which a writer undoes its own last write, so that the object's body goes A, B, A. */
function findSelfReverts(writes: readonly Write[], fields: FieldLookup): Write[] {
  // Status and scale reflect the outside world, which may well go back and forth.
  const accepted = writes.filter((write) => isAccepted(write) && write.subresource === '');
  // A write that is inferred from snapshots has the whole object as its body, with the status.
  const outsideStatus = findFieldChanges(accepted).filter(({ field }) => !STATUS_FIELD.test(fields.name(field)));
  const changeOutsideStatus = new Set(outsideStatus.map(({ write }) => write));
  return accepted.filter((write, index) => {
    const [original, undone] = [accepted[index - 2], accepted[index - 1]];
    if (!changeOutsideStatus.has(write) || !original || !undone) return false;
    return write.shape === original.shape && write.shape !== undone.shape && writerKey(write) === writerKey(undone);
  });
}

function judgeWastedWrites(context: RuleContext, episode: Episode<null>, thresholds: LoopThresholds): DraftFinding[] {
  const { object, evidence } = episode;
  const [writer] = episode.writers;
  const allWrites = episode.times.map((at) => ({ at }));
  return judgeAfterInstall(context, allWrites, (writes) => {
    const burst = findBursts(writes, thresholds.writes, thresholds.minutes * MINUTE);
    if (!writer || (burst.length === 0 && writes.length < thresholds.slowWrites)) return null;
    const times = (burst.length > 0 ? burst : writes).map(({ at }) => at);
    const { from = 0, to = 0 } = enclosingSpan(times) ?? {};
    const period = lowerMedian(differences(times));
    const advice =
      'The writer should compare before it writes; a defaulted field is the usual reason. Hold its manifest against';
    return {
      object,
      severity: burst.length > 0 ? 'warning' : 'info',
      actors: listActors([writer]),
      from,
      to,
      count: times.length,
      title: `${writerName(writer)} keeps writing ${context.subjectName(object)} with no lasting change`,
      summary: `${writerName(writer)} wrote ${context.subjectName(object)} ${formatCount(times.length, 'time')} in ${formatDuration(to - from)} with no lasting change, about every ${formatDuration(period)}.`,
      facts: [labelRepeats('Written', times.length, to - from, 'no lasting change'), labelPeriod(period)],
      nextStep: { advice, command: ocGet(object) },
      needs: needsCoverage('writes', period * thresholds.writes),
      evidence,
    };
  });
}

/** The cluster-version operator logs each write that it makes outside an update, and says when it sees no difference. */
function judgeLoggedRewrites(context: RuleContext, thresholds: LoopThresholds): DraftFinding[] {
  const allRewrites = context.notes.filter(({ topic }) => topic === 'rewrite');
  const advice = 'An audit log would show whether another writer changes it back. See its managers';
  return [...groupBy(allRewrites, ({ object }) => object)].flatMap(([object, group]) =>
    judgeAfterInstall(context, group, (rewrites) => {
      if (rewrites.length < thresholds.rewrites) return null;
      const isFast = findBursts(rewrites, thresholds.writes, thresholds.minutes * MINUTE).length > 0;
      const changedNothing = rewrites.every(({ reason }) => reason === 'EmptyDiff');
      return {
        object,
        severity: isFast ? 'warning' : 'info',
        confidence: changedNothing ? 'likely' : 'suspected',
        from: rewrites[0]?.at ?? null,
        to: rewrites.at(-1)?.at ?? null,
        count: rewrites.length,
        title: `${nameObject(object)} keeps being written again`,
        summary: `A log shows ${context.subjectName(object)} being written again ${rewrites.length} times, ${changedNothing ? 'with an empty diff' : 'because it differed from its manifest'}.`,
        facts: [
          labelRepeats('Rewritten', rewrites.length, null, 'as a log shows'),
          { label: 'Diff', value: changedNothing ? 'Empty' : 'Differed from its manifest' },
        ],
        nextStep: { advice, command: ocGetManagedFields(object) },
        needs: { signal: 'notes', seconds: 0 },
        evidence: rewrites.map(citeNote),
      };
    }),
  );
}

export const hotLoop = defineRule({
  kind: 'hot-loop',
  explanation:
    'One writer keeps writing an object without changing it for good. That costs the API server work and hides real changes.',
  signal: 'writes',
  thresholds: DEFAULTS,
  scan: {
    candidates(thresholds) {
      // A write is known to be wasted either from its body, or because the resourceVersion did not move.
      const minWrites = minWastedWrites(thresholds);
      const withUnmovedVersion = { ...ACCEPTED_UPDATES, minWrites, minRepeatedVersions: minWrites - 1 };
      return [{ withBody: true, minWrites, mayRepeatState: true }, withUnmovedVersion];
    },
    findEpisodes(writes, thresholds, fields, part) {
      const comparable = part ? writes.filter(({ at }) => !part.timesAfterGaps.has(at)) : writes;
      const wasted = intersection(comparable, [...findNoOpWrites(writes), ...findSelfReverts(writes, fields)]);
      return [...groupBy(wasted, writerKey).values()]
        .filter((group) => part !== undefined || group.length >= minWastedWrites(thresholds))
        .map((group) => createSingleWriterEpisode(group, null));
    },
    joinParts: (episodes, thresholds) =>
      mergeAlike(episodes).filter(({ times }) => times.length >= minWastedWrites(thresholds)),
    readsRareWrites: true,
    readsInferredWrites: true,
  },
  judge(context, thresholds, episodes) {
    const audited = episodes.flatMap((episode) => judgeWastedWrites(context, episode, thresholds));
    const logged = differenceBy(judgeLoggedRewrites(context, thresholds), audited, ({ object }) => object);
    return [...audited, ...logged];
  },
});
