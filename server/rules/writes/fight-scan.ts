// Looks for a fight between each two writers of one object: by their bodies if possible, and otherwise by timing.
import { compact, maxBy, minBy, pick, sortBy } from 'es-toolkit';
import { isAccepted, type Write } from '../../../shared/domain/facts';
import {
  effectiveSubresource,
  findFieldChanges,
  findNoOpWrites,
  hasKnownEffect,
  type FieldLookup,
} from '../../../shared/domain/writes/body-shapes';
import { writerKey } from '../../../shared/domain/writes/writers';
import { differences, groupBy, lowerMedian } from '../../../shared/lib/lists';
import { SECOND } from '../../../shared/lib/time';
import type { DraftEpisode, ScanPart } from '../rule';
import { findRevertedFields, haveFieldInCommon, listTurnsByField, type Turn } from './fight-bodies';
import { indexByWriter, indexFieldsByWriter, listPairsToExamine, type Pair } from './fight-pairs';
import { loggedDelay, medianDelay, roundPeriod, type FightDetail, type Round, type RoundsDetail } from './fight-round';
import { findFightByTiming, type TimedPair } from './fight-timing';
import { UPDATE_VERBS, isConflict } from './write-filters';

export const MAX_REPORTED_FIELDS = 20;
/** A round's evidence is its revert and up to this many writes before that, from the initiator's on. */
const MAX_WRITES_BEFORE_REVERT = 5;
/** A revert within this proportion of the period shows which writer reacts to which. */
const MAX_TELLING_DELAY = 0.15;
/** If over this proportion of the writes have bodies, the bodies are trusted over the timing. */
const TRUSTED_BODY_PROPORTION = 0.9;
/** A status write this soon after a write to the spec is taken as a reaction to that. */
const SPEC_REACTION_TIME = 2 * SECOND;

/** One writer sets such an annotation to ask for something, and its controller removes it to say that it is done. */
const REQUEST_ANNOTATIONS = new Set(
  ['argocd.argoproj.io/refresh', 'argocd.argoproj.io/hydrate'].map((name) => `metadata.annotations.${name}`),
);

/** What two writers did to one object's status, or to the rest of that object. */
interface PairHistory extends TimedPair {
  pair: Pair;
  /** For each field that both of them changed, the turns of all its writers. */
  sharedFields: Turn[][];
  specReactions: ReadonlySet<Write>;
  /** The key of the one that was the initiator in the earlier parts of a busy object's writes. */
  earlierInitiator?: string;
  /** How often each of them must change one field for their timing to count in spite of their bodies. */
  minSharedChanges: number;
}

type FightEpisode = DraftEpisode<FightDetail>;
type Fight = Pick<RoundsDetail, 'confidence' | 'flips'> & { rounds: Round[] };

/** Either writer could be the initiator. It is the one whose writes are reverted at once, or else the earlier one. */
function chooseRoles<T extends { rounds: Round[] }>(
  alternatives: T[],
  { earlierInitiator }: PairHistory,
): T | undefined {
  const delayPerPeriod = ({ rounds }: T): number => medianDelay(rounds) / roundPeriod(rounds);
  const telling = alternatives.filter((alternative) => delayPerPeriod(alternative) < MAX_TELLING_DELAY);
  const hasSkew = alternatives.some(({ rounds }) => lowerMedian(rounds.map(loggedDelay)) < 0);
  // Where the roles change between two parts, a write is in two rounds or in none, so only telling delays change them.
  const asEarlier = (hasSkew || telling.length === 0 ? alternatives : telling).find(
    ({ rounds: [first] }) => first && writerKey(first.write) === earlierInitiator,
  );
  if (asEarlier) return asEarlier;
  // Where clocks differ, a delay is off by a constant. A reaction's delay still varies less than the time to the next round.
  if (hasSkew)
    return minBy(alternatives, ({ rounds }) => lowerMedian(differences(rounds.map(loggedDelay)).map(Math.abs)));
  return minBy(telling, delayPerPeriod) ?? minBy(alternatives, ({ rounds }) => rounds[0]?.write.at ?? 0);
}

function findSpecReactions(writes: readonly Write[]): Set<Write> {
  const reactions = new Set<Write>();
  let specWrittenAt = -Infinity;
  for (const write of writes.filter(isAccepted)) {
    if (effectiveSubresource(write) === '') specWrittenAt = write.at;
    else if (write.subresource === 'status' && write.at - specWrittenAt <= SPEC_REACTION_TIME) reactions.add(write);
  }
  return reactions;
}

function findProvenFight(history: PairHistory, minRounds: number, fields: FieldLookup): Fight | null {
  const { pair, sharedFields } = history;
  const alternatives = [pair, pair.toReversed()].flatMap((roles) => {
    const reverted = findRevertedFields(sharedFields, roles, minRounds);
    const mostReverted = maxBy(reverted, ({ rounds }) => rounds.length);
    return mostReverted ? [{ reverted, rounds: mostReverted.rounds }] : [];
  });
  const chosen = chooseRoles(alternatives, history);
  if (!chosen) return null;
  const flips = chosen.reverted.map(({ field, values }) => ({
    field: fields.name(field),
    values: values.map((value) => fields.value(field, value)),
  }));
  return { confidence: 'proven', rounds: chosen.rounds, flips: sortBy(flips, ['field']).slice(0, MAX_REPORTED_FIELDS) };
}

function findUnprovenFight(history: PairHistory, minRounds: number): Fight | null {
  const { pair, writes, sharedFields } = history;
  // Bodies which show that each writer keeps to its own fields rule a fight out, whatever the timing.
  const hasBodies = writes.filter(hasKnownEffect).length > TRUSTED_BODY_PROPORTION * writes.length;
  if (hasBodies && !haveFieldInCommon(sharedFields, pair, history.minSharedChanges)) return null;
  // Writes without a user are inferred from snapshots, and their times are too coarse.
  if (writes.some(({ user }) => !user)) return null;
  const alternatives = pair
    .flatMap((initiator) => findFightByTiming(history, initiator, minRounds) ?? [])
    // Two controllers that both react to a change of the spec are not reacting to each other.
    .filter(({ rounds }) => rounds.filter(({ write }) => history.specReactions.has(write)).length < rounds.length / 2);
  const likely = alternatives.filter(({ confidence }) => confidence === 'likely');
  const chosen = chooseRoles(likely, history) ?? chooseRoles(alternatives, history);
  return chosen ? { ...chosen, flips: [] } : null;
}

/** `writes` are all those of the two writers, since the refused attempts before a revert belong to its round. */
function createRoundsEpisode({ rounds, confidence, flips }: Fight, writes: readonly Write[]): FightEpisode[] {
  if (!rounds[0]) return [];
  const positions = new Map(writes.map((write, index) => [write, index]));
  const subresources = compact([rounds[0].write.subresource, rounds[0].revert.subresource]);
  return [
    {
      writers: [rounds[0].write, rounds[0].revert].map((write) => pick(write, ['user', 'manager'])),
      times: rounds.map(({ write }) => write.at),
      durations: rounds.map(loggedDelay),
      repetitions: rounds.map(({ write, revert }) => {
        const beforeRevert = writes.slice(positions.get(write), positions.get(revert));
        return [...beforeRevert.slice(0, MAX_WRITES_BEFORE_REVERT), revert];
      }),
      detail: { type: 'rounds', confidence, flips, subresources },
    },
  ];
}

/** `sent` are all of one writer's updates to the status, or to the rest of the object. */
function listSentAndRefused(sent: readonly Write[]): FightEpisode[] {
  const isOfStatus = sent[0]?.subresource === 'status';
  const list = (type: 'sent' | 'refused', listed: readonly Write[]): FightEpisode => ({
    writers: listed.slice(0, 1).map((write) => pick(write, ['user', 'manager'])),
    times: listed.map(({ at }) => at),
    durations: [],
    repetitions: [],
    detail: { type, isOfStatus },
  });
  return [list('sent', sent), list('refused', sent.filter(isConflict))].filter(({ times }) => times.length > 0);
}

function findEarlierInitiator(pair: Pair, part: ScanPart | undefined): string | undefined {
  const roles = part?.earlierRoles.map((writers) => writers.map(writerKey));
  return roles?.find((keys) => pair.every((key) => keys.includes(key)))?.[0];
}

export function scanFights(
  writes: readonly Write[],
  minRounds: number,
  fields: FieldLookup,
  part?: ScanPart,
): FightEpisode[] {
  const noOps = findNoOpWrites(writes);
  const specReactions = findSpecReactions(writes);
  function findFights(all: readonly Write[]): FightEpisode[] {
    const effective = all.filter((write) => isAccepted(write) && !noOps.has(write));
    const writerCount = new Set(effective.map(writerKey)).size;
    if (writerCount < 2) return [];
    const turnsByField = listTurnsByField(
      findFieldChanges(all).filter(
        ({ write, field }) => !REQUEST_ANNOTATIONS.has(fields.name(field)) && !part?.timesAfterGaps.has(write.at),
      ),
    );
    const pickWrites = indexByWriter(all);
    const pickSharedFields = indexFieldsByWriter(turnsByField);
    return listPairsToExamine(effective, turnsByField).flatMap((pair) => {
      const sent = pickWrites(pair);
      const accepted = sent.filter(isAccepted);
      const history = {
        pair,
        accepted,
        writes: accepted.filter((write) => !noOps.has(write)),
        sharedFields: pickSharedFields(pair),
        specReactions,
        writerCount,
        earlierInitiator: findEarlierInitiator(pair, part),
        minSharedChanges: part?.minCommonWrites ?? minRounds - 1,
      };
      const fight = findProvenFight(history, minRounds, fields) ?? findUnprovenFight(history, minRounds);
      return fight ? createRoundsEpisode(fight, sent) : [];
    });
  }
  // The status has other writers than the rest of the object, so the two are scanned apart.
  return ['', 'status'].flatMap((subresource) => {
    const all = writes.filter(
      (write) => UPDATE_VERBS.includes(write.verb) && effectiveSubresource(write) === subresource,
    );
    const fights = findFights(all);
    if (fights.length === 0 && !part) return [];
    const reverters = new Set(fights.flatMap(({ writers }) => writers.slice(1).map(writerKey)));
    // Any writer of a part may be a reverter in another part.
    const sentByReverter = [...groupBy(all, writerKey)].flatMap(([key, sent]) =>
      part || reverters.has(key) ? [sent] : [],
    );
    return [...fights, ...sentByReverter.flatMap(listSentAndRefused)];
  });
}
