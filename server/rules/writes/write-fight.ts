import { uniq } from 'es-toolkit';
import type { Episode } from '../../../shared/domain/episodes';
import { distinctWriterNames, writerKey } from '../../../shared/domain/writers';
import { formatDuration } from '../../../shared/format/times';
import { formatCount, truncate } from '../../../shared/format/words';
import { differences, lowerMedian } from '../../../shared/lib/lists';
import { enclosingSpan } from '../../../shared/lib/spans';
import { SECOND } from '../../../shared/lib/time';
import { episodesOf, getCommand, preferSettled, rule, type Context, type Draft } from '../rule';
import { scanFights } from './fight-scan';

const VERBS = { proven: 'fight', likely: 'appear to fight', suspected: 'may be fighting' };

/** The median, midway between the two middle values if need be: a short fight has only a few. */
const middleOf = (numbers: readonly number[]): number =>
  (lowerMedian(numbers) - lowerMedian(numbers.map((n) => -n))) / 2;

/** `within 21–32 ms`, and how many of the answers that holds for, if some came far later. */
function answering(replies: readonly number[]): string {
  const typical = lowerMedian(replies);
  const usual = replies.filter((reply) => reply <= 10 * typical);
  const { from = 0, to = 0 } = enclosingSpan(usual) ?? {};
  const [first, last] = [formatDuration(from), formatDuration(to)];
  const sameUnit = first.split(' ').slice(1).join() === last.split(' ').slice(1).join();
  const range = first === last ? last : sameUnit ? `${first.split(' ')[0]}–${last}` : `${first} to ${last}`;
  return `${usual.length < replies.length ? `${usual.length} of ${replies.length} ` : ''}within ${range}`;
}

function flipping({ flips }: Episode): string {
  const [flip] = flips;
  if (!flip) return '';
  const values = flip.values.map((value) => (value.startsWith('(') ? value : `"${truncate(value, 40)}"`)).join(' and ');
  return ` ${flip.field} flips between ${values}${flips.length > 1 ? `, with ${formatCount(flips.length - 1, 'more field')}` : ''}.`;
}

/** What became of the answerer's writes from the first round until the next one would be due. */
function refusals(episodes: readonly Episode[], { writers: [, answerer] }: Episode, from: number, to: number): string {
  const tally = (form: string): number =>
    uniq(
      episodes
        .filter((each) => each.form === form && answerer && each.writers.map(writerKey).includes(writerKey(answerer)))
        .flatMap(({ times: beats }) => beats.filter((at) => at >= from && at <= to)),
    ).length;
  const refused = tally('refused');
  return refused > 0 ? `; ${refused} of its ${formatCount(tally('sent'), 'write')} got HTTP 409` : '';
}

function describe(
  context: Context,
  all: Episode[],
  episode: Episode,
  indexes: readonly number[],
  least: number,
): Draft | null {
  if (indexes.length < 2) return null;
  const { object, writers, flips, form } = episode;
  const beats = indexes.map((index) => episode.times[index] ?? 0);
  const replies = indexes.map((index) => episode.durations[index] ?? 0);
  const confidence =
    form === 'suspected' || beats.length < least ? 'suspected' : form === 'proven' ? 'proven' : 'likely';
  const [striker, answerer] = distinctWriterNames(writers);
  const [from = 0, period] = [beats[0], middleOf(differences(beats))];
  const to = (beats.at(-1) ?? 0) + (replies.at(-1) ?? 0);
  const rounds = `${formatCount(beats.length, 'round')} in ${formatDuration(to - from)}`;
  // Successive looks at an object know managers and whole seconds, and miss what lies between them.
  const story = writers.some(({ user }) => user)
    ? `${rounds}. ${striker} writes about every ${formatDuration(period)} and ${answerer} answers ${answering(replies)}${refusals(all, episode, from, to + period / 2)}`
    : `successive looks show at least ${rounds}, in which ${answerer} undoes what ${striker} wrote`;
  return {
    object,
    confidence,
    severity: confidence === 'suspected' ? 'info' : 'warning',
    actors: uniq(writers.map(({ user, manager }) => user || manager)),
    from,
    to,
    count: beats.length,
    flips,
    summary: `${striker} and ${answerer} ${VERBS[confidence]} over ${context.subject(object)}: ${story}.${flipping(episode)}`,
    nextStep: `${flips.length > 0 ? 'Make one of them give up the field. See who owns it' : 'Watch which fields change'}: ${getCommand(object, '-o yaml --show-managed-fields -w')}`,
    needs: { signal: 'writes', seconds: Math.max(60, Math.round((least * period) / SECOND)) },
    proofs: episode.evidence.filter(({ at }, _, proofs) => (at ?? 0) >= from || (proofs.at(-1)?.at ?? 0) < from),
  };
}

export const writeFight = rule({
  kind: 'write-fight',
  explanation:
    'Two writers keep undoing each other on one object. Bodies prove it by a field that goes A, B, A; without them it shows as a steady beat of writes, each answered at once.',
  signal: 'writes',
  limits: { rounds: 3 },
  scan: scanFights,
  judge: (context, limits) =>
    [...episodesOf(context, 'write-fight').values()].flatMap((all) =>
      all
        .filter(({ form }) => form in VERBS)
        .flatMap((episode) =>
          preferSettled(
            context,
            [...episode.times.keys()],
            (index) => episode.times[index] ?? null,
            (some) => describe(context, all, episode, some, limits.rounds),
          ),
        ),
    ),
});
