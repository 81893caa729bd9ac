// Which changes of a condition count as transitions, so that a chart and the table under it give one number.
import { sumBy } from 'es-toolkit';
import type { SubjectTimeline, TimelineInterval } from '../api/overview-responses';
import { CORE_CONDITIONS } from '../domain/model';
import { CLUSTER_VERSION_KEY } from '../domain/object-keys';
import { findSubjectKind, listConditionTypes } from '../domain/subject-kinds';
import { SECOND, spanContains, type Span } from '../lib/time';

/** A write counts as just before a transition if it came no longer than this before it. */
export const PRECEDING_WRITES_LOOKBACK = 5 * SECOND;

/** The conditions of an operator, or those of the node, pod or other subject whose key is `object`. */
export type ConditionTimeline = Pick<SubjectTimeline, 'conditions'> & { object?: string };

const OPERATOR_CONDITION_TYPES = [...CORE_CONDITIONS.map(({ type }) => type), 'Upgradeable'];
const CLUSTER_VERSION_CONDITION_TYPES = ['Available', 'Progressing', 'Failing', 'Upgradeable'];

/** The types of condition whose transitions are counted, in the order in which they are shown. */
export function listCountedTypes({ object = '' }: Pick<ConditionTimeline, 'object'>): string[] {
  if (object === CLUSTER_VERSION_KEY) return CLUSTER_VERSION_CONDITION_TYPES;
  const kind = findSubjectKind(object);
  return kind ? listConditionTypes(kind) : OPERATOR_CONDITION_TYPES;
}

/** What has no time belongs to every span, and without a span all times are visible. */
export const isVisibleIn = (span: Span | null, at: number | null): boolean =>
  span === null || at === null || spanContains(span, at);

const beginsWithTransition = ({ changed, from }: TimelineInterval, span: Span | null): boolean =>
  changed && isVisibleIn(span, from);

/** Counts the transitions in `span`, which is the visible time. */
export function countTransitions(timeline: ConditionTimeline, span: Span | null): number {
  const types = listCountedTypes(timeline);
  const counted = timeline.conditions.filter(({ type }) => types.includes(type));
  return sumBy(counted, ({ runs }) => runs.filter((interval) => beginsWithTransition(interval, span)).length);
}
