// Reports two writers that keep undoing each other. The rounds themselves are found in fight-scan.ts.
import { isEqual, partition } from 'es-toolkit';
import type { Episode, Evidence } from '../../../shared/domain/model';
import type { Finding } from '../../../shared/domain/report';
import { distinctWriterNames, listActors, type Writer } from '../../../shared/domain/writes/writers';
import {
  formatCount,
  formatDuration,
  formatDurationRange,
  formatNumber,
  truncate,
} from '../../../shared/format/values';
import { concatenate, differences, groupBy, isAscending, lowerMedian, median } from '../../../shared/lib/lists';
import { spanContains, type Span } from '../../../shared/lib/time';
import { needsCoverage, sortByTime } from '../common/bursts';
import { judgeEpisodeAfterInstall } from '../common/install-period';
import { labelPeriod } from '../common/labelled-facts';
import { ocGetManagedFields } from '../common/oc-commands';
import { defineRule, type DraftFinding, type LabelledFact, type RuleContext } from '../rule';
import { joinPartsOfFights, mergeFights } from './fight-merge';
import { MIN_WRITES_PER_WRITER } from './fight-pairs';
import { joinSnapshotFights } from './fight-proof';
import { hasRounds, type FightDetail, type RoundsDetail } from './fight-round';
import { scanFights } from './fight-scan';
import { listRemedies } from './remedies/known-writers';
import { ACCEPTED_UPDATES } from './write-filters';

const FIGHT_VERBS = { proven: 'fight', likely: 'appear to fight', suspected: 'may be fighting' };
/** A revert that took over this multiple of the median is left out of the range that the summary gives. */
const OUTLIER_DELAY_FACTOR = 10;
/** If over this proportion of the reverts are logged before the write that they undo, the delays mean nothing. */
const MAX_NEGATIVE_DELAYS = 0.1;
const MAX_QUOTED_VALUE_LENGTH = 40;
const MAX_EVIDENCE_BEFORE_PROOF = 12;

/** How long the reverts took. */
interface ReplyTimes {
  /** Such as `21–32 ms`. */
  range: string;
  /** Such as `4 of 5` if some reverts came far later, and otherwise empty. */
  share: string;
}

/** Null if the API servers' clocks differ too much to tell. */
function measureReplyTimes(delays: readonly number[]): ReplyTimes | null {
  const typical = lowerMedian(delays);
  let [negative, usual, shortest, longest] = [0, 0, typical, typical];
  for (const delay of delays) {
    if (delay < 0) negative += 1;
    if (delay > OUTLIER_DELAY_FACTOR * typical) continue;
    usual += 1;
    shortest = Math.min(shortest, delay);
    longest = Math.max(longest, delay);
  }
  if (negative > MAX_NEGATIVE_DELAYS * delays.length) return null;
  const share = usual < delays.length ? `${usual} of ${delays.length}` : '';
  return { range: formatDurationRange(Math.max(0, shortest), longest), share };
}

const formatReplyTimes = (times: ReplyTimes | null): string =>
  times
    ? `${times.share && `${times.share} `}within ${times.range}`
    : "each write, after a time that the API servers' differing clocks hide";

const labelReplyTimes = (times: ReplyTimes | null, reverterName: string): LabelledFact => ({
  label: 'Reply time',
  value: times?.range ?? "Hidden by the API servers' differing clocks",
  note: `by ${reverterName}${times?.share ? `, in ${times.share} rounds` : ''}`,
});

function formatFlips([flip, ...others]: Finding['flips']): string {
  if (!flip) return '';
  // A placeholder such as "(absent)" is not put in quotes.
  const values = flip.values.map((value) =>
    value.startsWith('(') ? value : `"${truncate(value, MAX_QUOTED_VALUE_LENGTH)}"`,
  );
  const more = others.length > 0 ? `, with ${formatCount(others.length, 'more field')}` : '';
  return ` ${flip.field} flips between ${values.join(' and ')}${more}.`;
}

/** Counts the reverter's writes in the span, and those that were refused, if any were. `episodes` are those of one object. */
function countRefusals(episodes: readonly Episode<FightDetail>[], reverter: Writer, span: Span) {
  const countWrites = (type: 'sent' | 'refused'): number => {
    const lists = episodes.filter(({ detail, writers }) => detail.type === type && isEqual(writers, [reverter]));
    const times = concatenate(lists.map((list) => list.times));
    const sorted = isAscending(times) ? times : times.toSorted((a, b) => a - b);
    return sorted.reduce((count, at, index) => count + Number(spanContains(span, at) && at !== sorted[index + 1]), 0);
  };
  const refused = countWrites('refused');
  return refused > 0 ? { sent: countWrites('sent'), refused } : null;
}

/** A finding keeps only its first and last records, and the snapshots that prove it must be among those. */
function selectEvidence({ evidence, detail: { provenAt = 0 } }: Episode<RoundsDetail>): Evidence[] {
  const [before, since] = partition(sortByTime(evidence), ({ at }) => (at ?? 0) < provenAt);
  return [...before.slice(0, MAX_EVIDENCE_BEFORE_PROOF), ...since];
}

function judgeFight(
  context: RuleContext,
  fight: Episode<RoundsDetail>,
  objectEpisodes: Episode<FightDetail>[],
  minRounds: number,
): DraftFinding[] {
  const { object, writers } = fight;
  const evidence = selectEvidence(fight);
  const { flips } = fight.detail;
  const inferredTimes = new Set(fight.detail.inferredTimes);
  const [initiatorName = '', reverterName = ''] = distinctWriterNames(writers);
  function selectAudited(times: number[], values: number[]): number[] {
    if (!writers.some(({ user }) => user)) return [];
    return inferredTimes.size > 0 ? values.filter((_, index) => !inferredTimes.has(times[index] ?? NaN)) : values;
  }
  return judgeEpisodeAfterInstall(context, fight, ({ times: rounds, durations: delays }) => {
    const [first = 0, last = 0, reverter] = [rounds[0], rounds.at(-1), writers[1]];
    if (rounds.length < 2 || !reverter) return null;
    const confidence = rounds.length < minRounds ? 'suspected' : fight.detail.confidence;
    const span = { from: first, to: last + Math.max(0, delays.at(-1) ?? 0) };
    const audited = selectAudited(rounds, rounds);
    const isTimed = audited.length > 1;
    const period = median(differences(isTimed ? audited : rounds));
    const roundsText = `${formatCount(rounds.length, 'round')} in ${formatDuration(span.to - span.from)}`;
    // The reverter's retries after the last round still belong to it.
    const counts = countRefusals(objectEpisodes, reverter, { ...span, to: span.to + period / 2 });
    const refusals = counts ? `; ${counts.refused} of its ${formatCount(counts.sent, 'write')} got HTTP 409` : '';
    const replyTimes = isTimed ? measureReplyTimes(selectAudited(rounds, delays)) : null;
    // Writes that are inferred from snapshots have no user, no exact time, and miss what lies between two snapshots.
    const description = isTimed
      ? `${roundsText}. ${initiatorName} writes about every ${formatDuration(period)} and ${reverterName} answers ${formatReplyTimes(replyTimes)}${refusals}`
      : `successive looks show at least ${roundsText}, in which ${reverterName} undoes what ${initiatorName} wrote`;
    const advice =
      flips.length > 0 ? 'Make one of them give up the field. See who owns it' : 'Watch which fields change';
    const title = `${initiatorName} and ${reverterName} ${FIGHT_VERBS[confidence]} over ${context.subjectName(object)}`;
    const hasEvidenceInSpan = (evidence.at(-1)?.at ?? 0) >= span.from;
    return {
      object,
      confidence,
      severity: confidence === 'suspected' ? 'info' : 'warning',
      actors: listActors(writers),
      ...span,
      count: rounds.length,
      flips,
      remedies: confidence === 'suspected' ? [] : listRemedies(object, writers, fight.detail),
      title,
      summary: `${title}: ${description}.${formatFlips(flips)}`,
      facts: isTimed
        ? [
            labelPeriod(period, formatCount(rounds.length, 'round')),
            labelReplyTimes(replyTimes, reverterName),
            counts !== null && {
              label: 'Refused',
              value: `${formatNumber(counts.refused)} of ${formatCount(counts.sent, 'reply', 'replies')}`,
              note: 'HTTP 409',
            },
          ]
        : [
            { label: 'Rounds', value: `At least ${formatNumber(rounds.length)}`, note: 'seen in successive snapshots' },
            { label: 'Undone by', value: reverterName },
          ],
      nextStep: { advice, command: { text: `${ocGetManagedFields(object).text} -w` } },
      needs: needsCoverage('writes', minRounds * period),
      evidence: hasEvidenceInSpan ? evidence.filter(({ at }) => (at ?? 0) >= span.from) : evidence,
    };
  });
}

const TWO_UPDATERS = { ...ACCEPTED_UPDATES, severalWriters: true, minWrites: 2 * MIN_WRITES_PER_WRITER } as const;

export const writeFight = defineRule({
  kind: 'write-fight',
  explanation:
    'Two writers keep undoing each other on one object. Bodies prove it by a field that goes A, B, A; without them it shows as a steady beat of writes, each answered at once.',
  signal: 'writes',
  thresholds: { rounds: 3 },
  scan: {
    candidates: () => [['', 'scale'], ['status']].map((subresources) => ({ ...TWO_UPDATERS, subresources })),
    findEpisodes: (writes, { rounds }, fields, part) => scanFights(writes, rounds, fields, part),
    joinParts: joinPartsOfFights,
    readsRareWrites: true,
    merge: mergeFights,
    readsWholeHistory: true,
    readsInferredWrites: true,
    proof: {
      getConfidence: (episode) => (hasRounds(episode) ? episode.detail.confidence : null),
      join: joinSnapshotFights,
    },
  },
  judge: (context, { rounds }, episodes) =>
    [...groupBy(episodes, ({ object }) => object).values()].flatMap((objectEpisodes) =>
      objectEpisodes.filter(hasRounds).flatMap((fight) => judgeFight(context, fight, objectEpisodes, rounds)),
    ),
});
