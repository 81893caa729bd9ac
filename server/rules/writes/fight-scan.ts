// Looks for a fight between each two writers of one object.
import { maxBy, uniq } from 'es-toolkit';
import {
  effectiveSubresource,
  findFieldChanges,
  findNoOpWrites,
  type FieldChange,
} from '../../../shared/domain/body-shapes';
import type { Episode } from '../../../shared/domain/episodes';
import { isAccepted, type Write } from '../../../shared/domain/facts';
import { writerKey } from '../../../shared/domain/writers';
import { compareText, groupBy, lowerMedian } from '../../../shared/lib/lists';
import { SECOND } from '../../../shared/lib/time';
import { sampleProofs, type Namer } from '../rule';
import { periodOf, rhythmOf } from './fight-rhythm';
import { delayOf, shareField, undoneFields, type Flip, type Round } from './fight-rounds';

type Found = Omit<Episode, 'kind' | 'object'>;

/** Pairs are tried among the busiest writers only, so that an object with hundreds stays cheap. */
const MOST_WRITERS = 8;

function episodeOf(form: string, rounds: Round[], all: readonly Write[], flips: Episode['flips'] = []): Found {
  const writers = [rounds[0]?.strike, rounds[0]?.answer].map((write) => ({
    user: write?.user ?? '',
    manager: write?.manager ?? '',
  }));
  const positions = new Map(all.map((write, index) => [write, index]));
  // The refused attempts between a strike and its answer belong to the round.
  const records = rounds.map(({ strike, answer }) =>
    uniq([...all.slice(positions.get(strike), positions.get(answer)).slice(0, 5), answer]),
  );
  return {
    form,
    writers,
    times: rounds.map(({ strike }) => strike.at),
    durations: rounds.map(delayOf),
    flips,
    evidence: sampleProofs(records),
  };
}

/** Either writer may be cast as the one who starts. It is the one whose writes are answered at once, else the first. */
function starter<T extends { rounds: Round[] }>(casts: T[]): T | undefined {
  const share = ({ rounds }: T): number => lowerMedian(rounds.map(delayOf)) / periodOf(rounds);
  const quickest = maxBy(casts, (cast) => -share(cast));
  return quickest && share(quickest) < 0.15 ? quickest : maxBy(casts, ({ rounds }) => -(rounds[0]?.strike.at ?? 0));
}

/** The writes to one object's status, or to the rest of it. */
interface Lane {
  lane: readonly Write[];
  /** Accepted, and not known to have changed nothing. */
  effective: readonly Write[];
  changes: readonly FieldChange[];
  prompted: ReadonlySet<Write>;
}

/** Status writes just after a change to the spec. Two controllers that both answer it are not answering each other. */
function promptedIn(writes: readonly Write[]): Set<Write> {
  let changed = -Infinity;
  return new Set(
    writes.filter((write) => {
      if (effectiveSubresource(write) === '') changed = write.at;
      return write.subresource === 'status' && write.at - changed <= 2 * SECOND;
    }),
  );
}

function judgePair(
  pair: [string, string],
  { lane, effective, changes, prompted }: Lane,
  least: number,
  namer: Namer,
): Found[] {
  const casts: [string, string][] = [pair, [pair[1], pair[0]]];
  const theirs = (write: Write): boolean => pair.includes(writerKey(write));
  // A lost line lays a change at the next writer's door, so in a long fight a bystander gets a few rounds too.
  const enough = ({ field, rounds }: Flip): boolean =>
    rounds.length >= least &&
    (rounds.length >= 4 * least || 20 * rounds.length >= changes.filter((change) => change.field === field).length);
  const proven = starter(
    casts
      .map(([striker, answerer]) => undoneFields(changes, striker, answerer).filter(enough))
      .flatMap((flips) =>
        flips.length > 0 ? [{ flips, rounds: maxBy(flips, ({ rounds }: Flip) => rounds.length)?.rounds ?? [] }] : [],
      ),
  );
  if (proven) {
    const flips = proven.flips.map(({ field, values }) => ({
      field: namer.name(field),
      values: values.map((value) => namer.value(field, value)),
    }));
    return [
      episodeOf(
        'proven',
        proven.rounds,
        lane.filter(theirs),
        flips.toSorted((a, b) => compareText(a.field, b.field)).slice(0, 20),
      ),
    ];
  }

  const writes = effective.filter(theirs);
  // Bodies that show each writer keeping to its own fields outweigh any rhythm.
  const bodies = writes.filter(({ shape }) => shape !== null).length > 0.9 * writes.length;
  if (bodies && !shareField(changes, pair, least - 1)) return [];
  // Looks at an object have no exact times, so they have no rhythm.
  if (writes.some(({ user }) => !user)) return [];
  const patterns = casts
    .flatMap(([striker]) => rhythmOf(writes, striker, least) ?? [])
    .filter(({ rounds }) => rounds.filter(({ strike }) => prompted.has(strike)).length < rounds.length / 2);
  const best = starter(patterns.filter(({ likely }) => likely)) ?? starter(patterns);
  return best ? [episodeOf(best.likely ? 'likely' : 'suspected', best.rounds, lane.filter(theirs))] : [];
}

/** Not rounds: when the answering writer wrote at all, and when it got a 409. */
function talliesOf(fights: readonly Found[], lane: readonly Write[]): Found[] {
  return fights.flatMap(({ writers: [, answerer] }) => {
    const own = lane.filter((write) => answerer && writerKey(write) === writerKey(answerer));
    const refused = own.filter(({ code }) => code === 409);
    return Object.entries({ sent: own, refused }).map(([form, some]) => ({
      form,
      writers: answerer ? [answerer] : [],
      times: some.map(({ at }) => at),
      durations: [],
      flips: [],
      evidence: [],
    }));
  });
}

export function scanFights(writes: readonly Write[], limits: { rounds: number }, namer: Namer): Found[] {
  const noOps = findNoOpWrites(writes);
  const prompted = promptedIn(writes.filter(isAccepted));
  const lanes = groupBy(
    writes.filter(({ verb }) => verb === 'update' || verb === 'patch'),
    effectiveSubresource,
  );
  return ['', 'status'].flatMap((name) => {
    const lane = lanes.get(name) ?? [];
    const effective = lane.filter((write) => isAccepted(write) && !noOps.has(write));
    const busiest = [...groupBy(effective, writerKey)]
      .filter(([, some]) => some.length >= 2)
      .toSorted((a, b) => b[1].length - a[1].length || compareText(a[0], b[0]));
    const writers = busiest
      .slice(0, MOST_WRITERS)
      .map(([writer]) => writer)
      .toSorted();
    const changes = writers.length > 1 ? findFieldChanges(lane) : [];
    const fights = writers.flatMap((first, index) =>
      writers
        .slice(index + 1)
        .flatMap((second) => judgePair([first, second], { lane, effective, changes, prompted }, limits.rounds, namer)),
    );
    return [...fights, ...talliesOf(fights, lane)];
  });
}
