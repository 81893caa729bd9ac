import { succeeded, type Write } from '../../shared/facts';
import { byText, groupBy, maxBy, median, steps, unique } from '../../shared/lists';
import type { Episode } from '../../shared/model';
import { writerKey, writerNames } from '../../shared/objects';
import { changesIn, laneOf, noOpsIn, type Change } from '../../shared/shapes';
import { clip, count } from '../../shared/text';
import { SECOND, showDuration } from '../../shared/time';
import { delayOf, rhythmOf, undoneFields, type Flip, type Round } from './fight-rounds';
import { getCommand, preferSettled, rule, sampleProofs, type Context, type Draft, type Namer } from './rule';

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
    unique([...all.slice(positions.get(strike), positions.get(answer)).slice(0, 5), answer]),
  );
  return {
    form,
    writers,
    beats: rounds.map(({ strike }) => strike.at),
    replies: rounds.map(delayOf),
    flips,
    proofs: sampleProofs(records),
  };
}

/** Either writer may be cast as the one who starts. It is the one whose writes are answered at once, else the first. */
function starter<T extends { rounds: Round[] }>(casts: T[]): T | undefined {
  const share = ({ rounds }: T): number =>
    median(rounds.map(delayOf)) / median(steps(rounds.map(({ strike }) => strike.at)));
  const quickest = maxBy(casts, (cast) => -share(cast));
  return quickest && share(quickest) < 0.15 ? quickest : maxBy(casts, ({ rounds }) => -(rounds[0]?.strike.at ?? 0));
}

function judgePair(
  pair: [string, string],
  lane: readonly Write[],
  effective: readonly Write[],
  changes: readonly Change[],
  least: number,
  namer: Namer,
): Found[] {
  const casts: [string, string][] = [pair, [pair[1], pair[0]]];
  const theirs = (write: Write): boolean => pair.includes(writerKey(write));
  const proven = starter(
    casts
      .map(([striker, answerer]) =>
        undoneFields(changes, striker, answerer).filter(({ rounds }) => rounds.length >= least),
      )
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
        flips.toSorted((a, b) => byText(a.field, b.field)).slice(0, 20),
      ),
    ];
  }

  const writes = effective.filter(theirs);
  // Bodies that show each writer keeping to its own fields outweigh any rhythm.
  const fieldsOf = (writer: string): string[] =>
    changes
      .filter((change) => change.before !== undefined && writerKey(change.write) === writer)
      .map(({ field }) => field);
  const [first, second] = [new Set(fieldsOf(pair[0])), fieldsOf(pair[1])];
  if (
    writes.filter(({ shape }) => shape !== null).length > 0.9 * writes.length &&
    !second.some((field) => first.has(field))
  )
    return [];
  // Looks at an object have no exact times, so they have no rhythm.
  if (writes.some(({ user }) => !user)) return [];
  const patterns = casts.flatMap(([striker]) => rhythmOf(writes, striker, least) ?? []);
  const best = starter(patterns.filter(({ likely }) => likely)) ?? starter(patterns);
  return best ? [episodeOf(best.likely ? 'likely' : 'suspected', best.rounds, lane.filter(theirs))] : [];
}

function describe(context: Context, episode: Episode, indexes: readonly number[], least: number): Draft | null {
  if (indexes.length < 2) return null;
  const { object, writers, flips, form } = episode;
  const beats = indexes.map((index) => episode.beats[index] ?? 0);
  const replies = indexes.map((index) => episode.replies[index] ?? 0);
  const confidence =
    form === 'suspected' || beats.length < least ? 'suspected' : form === 'proven' ? 'proven' : 'likely';
  const [striker, answerer] = writerNames(writers);
  const [from = 0, period] = [beats[0], median(steps(beats))];
  const to = (beats.at(-1) ?? 0) + (replies.at(-1) ?? 0);
  const [flip] = flips;
  const values = flip?.values.map((value) => (value.startsWith('(') ? value : `"${clip(value, 40)}"`)).join(' and ');
  const what = flip
    ? ` ${flip.field} flips between ${values}${flips.length > 1 ? `, with ${count(flips.length - 1, 'more field')}` : ''}.`
    : '';
  return {
    object,
    confidence,
    severity: confidence === 'suspected' ? 'info' : 'warning',
    actors: unique(writers.map(({ user, manager }) => user || manager)),
    from,
    to,
    count: beats.length,
    flips,
    summary:
      `${striker} and ${answerer} ${confidence === 'suspected' ? 'may be fighting' : 'fight'} over ${context.subject(object)}: ${striker} writes about every ` +
      `${showDuration(period)} and ${answerer} answers ${showDuration(median(replies))} later, for ${count(beats.length, 'round')} in ${showDuration(to - from)}.${what}`,
    nextStep: `${flip ? 'Make one of them give up the field. See who owns it' : 'Watch which fields change'}: ${getCommand(object, '-o yaml --show-managed-fields -w')}`,
    needs: { signal: 'writes', seconds: Math.max(60, Math.round((least * period) / SECOND)) },
    proofs: episode.proofs.filter(({ at }, _, all) => (at ?? 0) >= from || (all.at(-1)?.at ?? 0) < from),
  };
}

export const writeFight = rule({
  kind: 'write-fight',
  explanation:
    'Two writers keep undoing each other on one object. Bodies prove it by a field that goes A, B, A; without them it shows as a steady beat of writes, each answered at once.',
  signal: 'writes',
  limits: { rounds: 3 },
  scan(writes, limits, namer) {
    const noOps = noOpsIn(writes);
    const lanes = groupBy(
      writes.filter(({ verb }) => verb === 'update' || verb === 'patch'),
      laneOf,
    );
    return ['', 'status'].flatMap((name) => {
      const lane = lanes.get(name) ?? [];
      const effective = lane.filter((write) => succeeded(write) && !noOps.has(write));
      const busiest = [...groupBy(effective, writerKey)]
        .filter(([, some]) => some.length >= 2)
        .toSorted((a, b) => b[1].length - a[1].length || byText(a[0], b[0]));
      const writers = busiest
        .slice(0, MOST_WRITERS)
        .map(([writer]) => writer)
        .toSorted();
      const changes = writers.length > 1 ? changesIn(lane) : [];
      return writers.flatMap((first, index) =>
        writers
          .slice(index + 1)
          .flatMap((second) => judgePair([first, second], lane, effective, changes, limits.rounds, namer)),
      );
    });
  },
  judge: (context, limits) =>
    context.episodes
      .filter(({ kind }) => kind === 'write-fight')
      .flatMap((episode) =>
        preferSettled(
          context,
          [...episode.beats.keys()],
          (index) => episode.beats[index] ?? null,
          (some) => describe(context, episode, some, limits.rounds),
        ),
      ),
});
