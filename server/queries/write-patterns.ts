// Places the episodes of the rules' scans, such as the rounds of a fight, in the buckets of each manager's write rates.
import type { WriteFilter } from '../../shared/api/routes';
import type { ManagerRates } from '../../shared/api/write-responses';
import type { Episode } from '../../shared/domain/model';
import { distinctWriterNames, listActors, managerOrUser, type Writer } from '../../shared/domain/writes/writers';
import { spanContains, type Span } from '../../shared/lib/time';
import { findRule } from '../rules/registry';
import { MANAGER_AND_OBJECT_FIELDS, createRecordTest, listInapplicableFilters } from './filter-records';

const FIRST_ERROR_CODE = 400;
const EPISODE_FIELDS = { ...MANAGER_AND_OBJECT_FIELDS, user: ({ user }: Writer) => user };

export type ManagerPattern = ManagerRates['patterns'][number] & { manager: string };

/** A scan may also keep episodes that only add details to another. */
const isPattern = (episode: Episode): boolean =>
  findRule(episode.ruleKind)?.scan?.proof?.getConfidence(episode) !== null;

function scansOnlyRefusals(kind: string): boolean {
  const rule = findRule(kind);
  const ranges = rule?.scan?.candidates(rule.thresholds).flatMap(({ codes }) => codes ?? { min: 0 }) ?? [];
  return ranges.every(({ min }) => min >= FIRST_ERROR_CODE);
}

/** The first writer begins each repetition, and any other ends it. */
const listWriteTimes = ({ times, durations }: Episode, writerIndex: number): number[] =>
  writerIndex === 0 ? times : times.map((at, index) => at + (durations[index] ?? 0));

export function listPatterns(
  episodes: readonly Episode[],
  span: Span,
  filter: WriteFilter,
  countPerBucket: (times: number[]) => number[],
): ManagerPattern[] {
  const passes = createRecordTest<Writer & { object: string }>(filter, EPISODE_FIELDS);
  // An episode keeps no verb or code, so with such a filter it is not known which of its writes pass.
  const canCount = listInapplicableFilters(filter, EPISODE_FIELDS).length === 0;
  return episodes.filter(isPattern).flatMap((episode) => {
    const { ruleKind: kind, object, writers } = episode;
    const isOfRefusals = scansOnlyRefusals(kind);
    const names = distinctWriterNames(writers);
    return writers.flatMap((writer, index) => {
      if (!passes({ ...writer, object })) return [];
      const times = listWriteTimes(episode, index).filter((at) => spanContains(span, at));
      if (times.length === 0) return [];
      const partners = names.filter((name) => name !== names[index]);
      const counts = canCount && !isOfRefusals ? countPerBucket(times) : [];
      const actors = listActors(writers);
      return { manager: managerOrUser(writer), kind, object, actors, partners, isOfRefusals, counts };
    });
  });
}
