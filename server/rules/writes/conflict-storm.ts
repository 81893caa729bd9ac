import { sortBy, sumBy, uniq } from 'es-toolkit';
import type { NoteFact } from '../../../shared/domain/facts';
import { conditionIntervals, type Episode, type Evidence } from '../../../shared/domain/model';
import { isHeartbeatObject, parseObjectKey } from '../../../shared/domain/object-keys';
import { distinctWriterNames, listActors, writerKey, type Writer } from '../../../shared/domain/writes/writers';
import { nameObject } from '../../../shared/format/incident-text';
import { formatCount, formatDuration, formatList, formatNumber } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import { MINUTE, enclosingSpan, type Span } from '../../../shared/lib/time';
import { findTimedOrAgedBursts, spreadOver, type TimedOrAged } from '../common/ages';
import { needsCoverage, sortByTime } from '../common/bursts';
import { citeNote } from '../common/citations';
import { createSingleWriterEpisode, mergeAlike } from '../common/episode-building';
import { judgeAfterInstall } from '../common/install-period';
import { labelRepeats } from '../common/labelled-facts';
import { ocGetManagedFields } from '../common/oc-commands';
import { defineRule, type DraftFinding, type RuleContext } from '../rule';
import { HTTP_CONFLICT, isConflict } from './write-filters';

/** A storm is `conflicts` within `minutes`. One that ends within `newMinutes` of the object's creation is normal. */
const DEFAULTS = { conflicts: 10, minutes: 10, newMinutes: 2 };
type StormThresholds = typeof DEFAULTS;

interface ConflictDetail {
  /** The write was a create that found the object there. Many controllers check for an object that way. */
  alreadyExists: boolean;
}

/** A write that was refused with HTTP 409. Only an audit log names its writer. */
type Conflict = TimedOrAged & Partial<ConflictDetail> & { writer?: Writer };

/** One object's conflicts from one sort of source. */
interface ObjectConflicts {
  object: string;
  conflicts: Conflict[];
  evidence: Evidence[];
}

/** Controllers race to set up a new object. If the data shows that this ended soon, it was harmless. */
function endedSoonAfterCreation(context: RuleContext, object: string, storm: Span, setupTime: number): boolean {
  const created = context.snapshots.get(object)?.findLast((snapshot) => snapshot.created)?.created ?? Infinity;
  return storm.from >= created && storm.to - created <= setupTime && (context.now ?? 0) - created > setupTime;
}

function judgeStorm(context: RuleContext, found: ObjectConflicts, thresholds: StormThresholds): DraftFinding[] {
  const { object, evidence } = found;
  const findStorm = (conflicts: readonly Conflict[]): Conflict[] =>
    findTimedOrAgedBursts(conflicts, thresholds.conflicts, thresholds.minutes * MINUTE);
  return judgeAfterInstall(context, sortByTime(found.conflicts), (conflicts) => {
    const staleUpdates = findStorm(conflicts.filter(({ alreadyExists }) => !alreadyExists));
    const storm = staleUpdates.length > 0 ? staleUpdates : findStorm(conflicts);
    if (storm.length === 0) return null;
    const [from = null, to = null] = [storm[0]?.at, storm.at(-1)?.at];
    const span = from === null || to === null ? null : { from, to };
    const duration = span ? span.to - span.from : 0;
    const isSetup = span !== null && endedSoonAfterCreation(context, object, span, thresholds.newMinutes * MINUTE);
    const writers = sortBy(uniq(storm.flatMap(({ writer }) => writer ?? [])), [writerKey]);
    const byWhom = writers.length > 0 ? ` by ${formatList(uniq(distinctWriterNames(writers)))}` : '';
    const cause = staleUpdates.length > 0 ? 'as conflicts' : 'because it already exists';
    const when = `${span ? ` in ${formatDuration(duration)}` : ''}${isSetup ? ', just after it was created' : ''}`;
    const advice = 'A writer works from a stale copy, or races with another. See who else writes it';
    const timeToShow = (duration * thresholds.conflicts) / storm.length;
    const stormEvidence = evidence.filter(({ at }) => (at ?? 0) >= (from ?? 0));
    return {
      object,
      severity: staleUpdates.length > 0 && !isSetup ? 'warning' : 'info',
      confidence: span ? 'proven' : 'likely',
      actors: listActors(writers),
      from,
      to,
      count: storm.length,
      title: `Writes to ${context.subjectName(object)} keep being refused ${cause}`,
      summary: `${formatCount(storm.length, 'write')} to ${context.subjectName(object)}${byWhom} were refused ${cause}${when}.`,
      facts: [
        labelRepeats('Refused', storm.length, span && duration, `HTTP ${HTTP_CONFLICT}`),
        {
          label: 'Reason',
          value: staleUpdates.length > 0 ? 'Conflict' : 'Already exists',
          note: isSetup ? 'just after it was created' : undefined,
        },
      ],
      nextStep: { advice, command: ocGetManagedFields(object) },
      needs: writers.length > 0 ? needsCoverage('writes', timeToShow) : { signal: 'notes', seconds: 0 },
      evidence: stormEvidence.length > 0 ? stormEvidence : evidence,
    };
  });
}

/** People who see a few conflicts beside an outage take them for its cause, so a finding says that they are too few. */
function judgeNearOutage(context: RuleContext, { object, conflicts, evidence }: ObjectConflicts): DraftFinding | null {
  const operator = context.operators.find(({ name }) => name === context.owningOperator(object)) ?? null;
  const outages = conditionIntervals(operator, 'Available').filter(({ status }) => status === 'False');
  if (!operator || !outages.some(({ to }) => (to ?? Number.MAX_VALUE) > context.installEnd)) return null;
  return {
    object,
    severity: 'info',
    confidence: 'suspected',
    ...(enclosingSpan(evidence.map(({ at }) => at)) ?? { from: null, to: null }),
    count: conflicts.length,
    title: `${nameObject(object)} had a few update conflicts`,
    summary: `A log shows ${formatCount(conflicts.length, 'update conflict')} on ${context.subjectName(object)}, too few or too far apart for a storm. That alone does not explain the outage of ${operator.name}.`,
    facts: [
      {
        label: 'Conflicts',
        value: `${formatNumber(conflicts.length)} in a log`,
        note: 'too few or too far apart for a storm',
      },
      { label: 'Outage', value: 'Not explained by this alone', note: 'of its operator' },
    ],
    nextStep: { advice: 'See who else writes it', command: ocGetManagedFields(object) },
    needs: { signal: 'notes', seconds: 0 },
    evidence,
  };
}

const listAuditedConflicts = (episodes: Episode<ConflictDetail>[]): ObjectConflicts[] =>
  [...groupBy(episodes, ({ object }) => object)].map(([object, group]) => ({
    object,
    conflicts: group.flatMap(({ times, writers: [writer], detail }) => times.map((at) => ({ at, writer, ...detail }))),
    evidence: group.flatMap(({ evidence }) => evidence),
  }));

function spreadRepeats(note: NoteFact): Conflict[] {
  const { at, first, count, duration } = note;
  return spreadOver(note, count, at !== null && first !== undefined ? at - first : duration);
}

/** The conflicts that events and controllers' logs mention. */
function listLoggedConflicts({ notes }: RuleContext): ObjectConflicts[] {
  const conflictNotes = notes.filter(({ topic }) => topic === 'conflict');
  return [...groupBy(conflictNotes, ({ object }) => object)].flatMap(([object, group]) => {
    const { resource, name } = parseObjectKey(object);
    if (isHeartbeatObject(resource, name)) return [];
    // One event may have been saved several times as its count rose. Only its newest copy is used.
    const copies = groupBy(group, (note) => (note.first === undefined ? note : `${note.first} ${note.message}`));
    const newest = [...copies.values()].flatMap((sameEvent) => sameEvent.slice(-1));
    return { object, conflicts: newest.flatMap(spreadRepeats), evidence: newest.map(citeNote) };
  });
}

export const conflictStorm = defineRule({
  kind: 'conflict-storm',
  explanation:
    'Writes to one object keep being refused because it changed in the meantime. A few conflicts are normal; retries should end them.',
  signal: 'writes',
  thresholds: DEFAULTS,
  scan: {
    candidates: ({ conflicts }) => [{ codes: { min: HTTP_CONFLICT, max: HTTP_CONFLICT }, minWrites: conflicts }],
    findEpisodes(writes, { conflicts }, _fields, part) {
      const refused = writes.filter(isConflict);
      if (!part && refused.length < conflicts) return [];
      const groups = [...groupBy(refused, (write) => `${write.verb === 'create'} ${writerKey(write)}`).values()];
      return groups.map((group) => createSingleWriterEpisode(group, { alreadyExists: group[0]?.verb === 'create' }));
    },
    joinParts: (episodes, { conflicts }) =>
      sumBy(episodes, ({ times }) => times.length) < conflicts ? [] : mergeAlike(episodes),
  },
  judge(context, thresholds, episodes) {
    const audited = listAuditedConflicts(episodes).flatMap((found) => judgeStorm(context, found, thresholds));
    // A conflict shows both in the audit log and in the writer's log, so the two are never added up.
    const logged = listLoggedConflicts(context).flatMap((found) => {
      if (audited.some(({ object }) => object === found.object)) return [];
      return judgeStorm(context, found, thresholds)[0] ?? judgeNearOutage(context, found) ?? [];
    });
    return [...audited, ...logged];
  },
});
