// Looks for a fight between each two writers of one object: by their bodies if possible, and otherwise by timing.
import { combinations, maxBy, minBy, pick, sortBy } from 'es-toolkit';
import {
  effectiveSubresource,
  findFieldChanges,
  findNoOpWrites,
  type FieldChange,
  type FieldLookup,
} from '../../../shared/domain/body-shapes';
import { isAccepted, type Write } from '../../../shared/domain/facts';
import { writerKey } from '../../../shared/domain/writers';
import { compareText, groupBy } from '../../../shared/lib/lists';
import { SECOND } from '../../../shared/lib/time';
import { sampleEvidence } from '../common/episode-building';
import type { DraftEpisode } from '../rule';
import { findRevertedFields, haveFieldInCommon } from './fight-bodies';
import { medianDelay, revertDelay, roundPeriod, type FightDetail, type Round, type RoundsDetail } from './fight-round';
import { findFightByTiming } from './fight-timing';
import { UPDATE_VERBS, isConflict } from './write-filters';

/** Only the busiest writers are paired, so that an object with hundreds of them stays cheap to scan. */
const MAX_WRITERS = 8;
/** A writer with fewer accepted writes cannot be in two rounds. */
export const MIN_WRITES_PER_WRITER = 2;
const MAX_REPORTED_FIELDS = 20;
/** A round's evidence is its revert and up to this many writes before that, from the initiator's on. */
const MAX_WRITES_BEFORE_REVERT = 5;
/** A revert within this proportion of the period shows which writer reacts to which. */
const MAX_TELLING_DELAY = 0.15;
/** If over this proportion of the writes have bodies, the bodies are trusted over the timing. */
const TRUSTED_BODY_PROPORTION = 0.9;
/** A status write this soon after a write to the spec is taken as a reaction to that. */
const SPEC_REACTION_TIME = 2 * SECOND;

/** The updates and patches of one object's status, or of the rest of that object. */
interface UpdateHistory {
  /** The writes that were accepted, and that are not known to have changed nothing. */
  effective: readonly Write[];
  changes: FieldChange[];
  specReactions: ReadonlySet<Write>;
}

type FightEpisode = DraftEpisode<FightDetail>;
type Fight = Pick<RoundsDetail, 'confidence' | 'flips'> & { rounds: Round[] };

/** Either writer could be the initiator. It is the one whose writes are reverted at once, or else the earlier one. */
function chooseRoles<T extends { rounds: Round[] }>(alternatives: T[]): T | undefined {
  const delayPerPeriod = ({ rounds }: T): number => medianDelay(rounds) / roundPeriod(rounds);
  const telling = alternatives.filter((alternative) => delayPerPeriod(alternative) < MAX_TELLING_DELAY);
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

function findProvenFight(pair: string[], changes: FieldChange[], minRounds: number, fields: FieldLookup): Fight | null {
  const alternatives = [pair, pair.toReversed()].flatMap((roles) => {
    const reverted = findRevertedFields(changes, roles, minRounds);
    const mostReverted = maxBy(reverted, ({ rounds }) => rounds.length);
    return mostReverted ? [{ reverted, rounds: mostReverted.rounds }] : [];
  });
  const chosen = chooseRoles(alternatives);
  if (!chosen) return null;
  const flips = chosen.reverted.map(({ field, values }) => ({
    field: fields.name(field),
    values: values.map((value) => fields.value(field, value)),
  }));
  return { confidence: 'proven', rounds: chosen.rounds, flips: sortBy(flips, ['field']).slice(0, MAX_REPORTED_FIELDS) };
}

function findUnprovenFight(pair: string[], history: UpdateHistory, minRounds: number): Fight | null {
  const writes = history.effective.filter((write) => pair.includes(writerKey(write)));
  // Bodies which show that each writer keeps to its own fields rule a fight out, whatever the timing.
  const hasBodies = writes.filter(({ shape }) => shape !== null).length > TRUSTED_BODY_PROPORTION * writes.length;
  if (hasBodies && !haveFieldInCommon(history.changes, pair, minRounds - 1)) return null;
  // Writes without a user are inferred from snapshots, and their times are too coarse.
  if (writes.some(({ user }) => !user)) return null;
  const alternatives = pair
    .flatMap((initiator) => findFightByTiming(writes, initiator, minRounds) ?? [])
    // Two controllers that both react to a change of the spec are not reacting to each other.
    .filter(({ rounds }) => rounds.filter(({ write }) => history.specReactions.has(write)).length < rounds.length / 2);
  const likely = alternatives.filter(({ confidence }) => confidence === 'likely');
  const chosen = chooseRoles(likely) ?? chooseRoles(alternatives);
  return chosen ? { ...chosen, flips: [] } : null;
}

/** `writes` are all those of the two writers, since the refused attempts before a revert belong to its round. */
function createFightEpisodes(fight: Fight, writes: readonly Write[]): FightEpisode[] {
  const { rounds, confidence, flips } = fight;
  if (!rounds[0]) return [];
  const initiator = pick(rounds[0].write, ['user', 'manager']);
  const reverter = pick(rounds[0].revert, ['user', 'manager']);
  const positions = new Map(writes.map((write, index) => [write, index]));
  const writesPerRound = rounds.map(({ write, revert }) => {
    const beforeRevert = writes.slice(positions.get(write), positions.get(revert));
    return [...beforeRevert.slice(0, MAX_WRITES_BEFORE_REVERT), revert];
  });
  const sent = writes.filter((write) => writerKey(write) === writerKey(reverter));
  const listWrites = (type: 'sent' | 'refused', listed: Write[]): FightEpisode => ({
    writers: [reverter],
    times: listed.map(({ at }) => at),
    durations: [],
    evidence: [],
    detail: { type },
  });
  const roundsEpisode: FightEpisode = {
    writers: [initiator, reverter],
    times: rounds.map(({ write }) => write.at),
    durations: rounds.map(revertDelay),
    evidence: sampleEvidence(writesPerRound),
    detail: { type: 'rounds', confidence, flips },
  };
  return [roundsEpisode, listWrites('sent', sent), listWrites('refused', sent.filter(isConflict))];
}

/** Each pair of the busiest writers, as their keys. */
function pairBusiestWriters(writes: readonly Write[]): string[][] {
  const busiest = [...groupBy(writes, writerKey)]
    .filter(([, group]) => group.length >= MIN_WRITES_PER_WRITER)
    .toSorted(([keyA, a], [keyB, b]) => b.length - a.length || compareText(keyA, keyB));
  const writers = busiest.slice(0, MAX_WRITERS).map(([key]) => key);
  return combinations(writers.toSorted(), 2);
}

export function scanFights(writes: readonly Write[], minRounds: number, fields: FieldLookup): FightEpisode[] {
  const noOps = findNoOpWrites(writes);
  const specReactions = findSpecReactions(writes);
  // The status has other writers than the rest of the object, so the two are scanned apart.
  return ['', 'status'].flatMap((subresource) => {
    const all = writes.filter(
      (write) => UPDATE_VERBS.includes(write.verb) && effectiveSubresource(write) === subresource,
    );
    const effective = all.filter((write) => isAccepted(write) && !noOps.has(write));
    const pairs = pairBusiestWriters(effective);
    if (pairs.length === 0) return [];
    const changes = findFieldChanges(all);
    const history = { effective, changes, specReactions };
    return pairs.flatMap((pair) => {
      const fight = findProvenFight(pair, changes, minRounds, fields) ?? findUnprovenFight(pair, history, minRounds);
      if (!fight) return [];
      const pairWrites = all.filter((write) => pair.includes(writerKey(write)));
      return createFightEpisodes(fight, pairWrites);
    });
  });
}
