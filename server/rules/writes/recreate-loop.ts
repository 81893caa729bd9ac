// Reports an object that keeps being deleted and created again under the same name.
import { median, uniq, uniqBy } from 'es-toolkit';
import { isAccepted, type Write } from '../../../shared/domain/facts';
import type { Episode } from '../../../shared/domain/model';
import { parseObjectKey } from '../../../shared/domain/object-keys';
import { PODS } from '../../../shared/domain/subject-kinds';
import { distinctWriterNames, listActors, writerKey, type Writer } from '../../../shared/domain/writes/writers';
import { nameObject } from '../../../shared/format/incident-text';
import { formatCount, formatDuration, formatList } from '../../../shared/format/values';
import { differences, groupBy } from '../../../shared/lib/lists';
import { MINUTE } from '../../../shared/lib/time';
import { findBursts, needsCoverage, sortByTime } from '../common/bursts';
import { groupEpisodes, joinScans, mergeAlike } from '../common/episode-building';
import { judgeAfterInstall } from '../common/install-period';
import { labelRepeats } from '../common/labelled-facts';
import { ocGet } from '../common/oc-commands';
import { defineRule, type DraftEpisode, type DraftFinding, type RuleContext } from '../rule';
import { ACCEPTED_CODES } from './write-filters';

/** A loop is `rounds` within `minutes`. A round is a deletion and the creation that follows it. */
const DEFAULTS = { rounds: 3, minutes: 60 };
type RecreateThresholds = typeof DEFAULTS;

/** These cannot be changed, so replacing them is how they are meant to be used. */
const REPLACEABLE_RESOURCES = [PODS, 'jobs.batch'];
const HTTP_CREATED = 201;

interface Roles {
  deleter: Writer;
  creator: Writer;
}

const toWriter = ({ user, manager }: Writer): Writer => ({ user, manager });
const rolesKey = ({ deleter, creator }: Roles): string => `${writerKey(deleter)}\n${writerKey(creator)}`;

/** A server-side apply or an update may create the object too. */
const isCreation = ({ verb, code }: Write): boolean => verb === 'create' || code === HTTP_CREATED;

/** An object with finalizers can be deleted many times before it goes. The first of those begins the round. */
function listRounds(writes: readonly Write[]): { at: number; deleter: Write; creator: Write }[] {
  const rounds = [];
  let deleter: Write | undefined;
  for (const write of writes) {
    if (!isAccepted(write) || write.subresource !== '') continue;
    if (write.verb === 'delete') deleter ??= write;
    else if (deleter && isCreation(write)) {
      rounds.push({ at: deleter.at, deleter, creator: write });
      deleter = undefined;
    }
  }
  return rounds;
}

function findLoops(writes: readonly Write[], { rounds, minutes }: RecreateThresholds): DraftEpisode<Roles>[] {
  if (REPLACEABLE_RESOURCES.includes(parseObjectKey(writes[0]?.object ?? '').resource)) return [];
  const looping = findBursts(listRounds(writes), rounds, minutes * MINUTE);
  return [...groupBy(looping, rolesKey).values()].flatMap((group) => {
    if (!group[0]) return [];
    const detail = { deleter: toWriter(group[0].deleter), creator: toWriter(group[0].creator) };
    return {
      writers: [detail.deleter, detail.creator],
      times: group.map(({ at }) => at),
      durations: group.map(({ deleter, creator }) => creator.at - deleter.at),
      repetitions: group.map(({ deleter, creator }) => [deleter, creator]),
      detail,
    };
  });
}

/** The names of those of `writers` that had the role in any round. */
function listNamesInRole(rounds: readonly Roles[], writers: readonly Writer[], role: keyof Roles): string[] {
  const names = distinctWriterNames(writers);
  const keys = new Set(rounds.map((round) => writerKey(round[role])));
  return uniq(writers.flatMap((writer, index) => (keys.has(writerKey(writer)) ? (names[index] ?? []) : [])));
}

/** Formats "argocd deletes it". */
const describeRole = (names: readonly string[], verb: string): string =>
  `${formatList(names)} ${verb}${names.length > 1 ? '' : 's'} it`;

function judgeLoop(context: RuleContext, object: string, episodes: Episode<Roles>[], thresholds: RecreateThresholds) {
  const allRounds = episodes.flatMap(({ times, durations, detail }) =>
    times.map((at, index) => ({ at, createdAt: at + (durations[index] ?? 0), ...detail })),
  );
  return judgeAfterInstall(context, sortByTime(allRounds), (candidates): DraftFinding | null => {
    const rounds = findBursts(candidates, thresholds.rounds, thresholds.minutes * MINUTE);
    const [first, last] = [rounds[0], rounds.at(-1)];
    if (!first || !last) return null;
    const writers = uniqBy(
      rounds.flatMap(({ deleter, creator }) => [deleter, creator]),
      writerKey,
    );
    const deleters = listNamesInRole(rounds, writers, 'deleter');
    const creators = listNamesInRole(rounds, writers, 'creator');
    const period = rounds.length > 1 ? median(differences(rounds.map(({ at }) => at))) : 0;
    const advice = 'Decide whether it should exist, and stop the writer that disagrees. See its owners and labels';
    return {
      object,
      actors: listActors(writers),
      from: first.at,
      to: last.createdAt,
      count: rounds.length,
      title: `${nameObject(object)} keeps being deleted and created again`,
      summary: `${context.subjectName(object)} was deleted and created again ${formatCount(rounds.length, 'time')} in ${formatDuration(last.createdAt - first.at)}: ${describeRole(deleters, 'delete')}, and ${describeRole(creators, 'create')}.`,
      facts: [
        labelRepeats('Recreated', rounds.length, last.createdAt - first.at),
        { label: 'Deleted by', value: formatList(deleters) },
        { label: 'Created by', value: formatList(creators) },
      ],
      nextStep: { advice, command: ocGet(object) },
      needs: needsCoverage('writes', period * thresholds.rounds),
      evidence: episodes.flatMap(({ evidence }) => evidence),
    };
  });
}

export const recreateLoop = defineRule({
  kind: 'recreate-loop',
  explanation:
    'An object keeps being deleted and created again under one name. Usually one writer prunes what another one needs, and the object is missing in between.',
  signal: 'writes',
  thresholds: DEFAULTS,
  scan: {
    candidates: ({ rounds }) => [
      { verbs: ['delete'], codes: ACCEPTED_CODES, exceptResources: REPLACEABLE_RESOURCES, minWrites: rounds },
    ],
    findEpisodes: findLoops,
    joinParts: mergeAlike,
    readsRareWrites: true,
    merge: (episodes) => groupEpisodes(episodes, rolesKey).map((parts) => joinScans(parts[0], parts)),
    readsWholeHistory: true,
  },
  judge: (context, thresholds, episodes) =>
    [...groupBy(episodes, ({ object }) => object)].flatMap(([object, own]) =>
      judgeLoop(context, object, own, thresholds),
    ),
});
