import { intersection, maxBy, partition, sortBy, sumBy } from 'es-toolkit';
import { conditionIntervals, type ConditionInterval, type Operator } from '../../../shared/domain/model';
import { nameObject } from '../../../shared/format/incident-text';
import { formatCount, formatDuration, formatList } from '../../../shared/format/values';
import { MINUTE, SECOND, enclosingSpan, type Span } from '../../../shared/lib/time';
import { findBursts, needsCoverage, type Timed } from '../common/bursts';
import { citeCondition, distinctReasons } from '../common/citations';
import { listUpdates } from '../common/cluster-updates';
import { judgeAfterInstall } from '../common/install-period';
import { addCaveat } from '../common/labelled-facts';
import { ocInspect } from '../common/oc-commands';
import { defineRule, type DraftFinding, type RuleContext } from '../rule';

/** A condition flaps at `changes` transitions within `minutes`, or at `slowChanges` within `slowMinutes`. */
const DEFAULTS = { changes: 4, minutes: 15, slowChanges: 6, slowMinutes: 60 };
type FlapThresholds = typeof DEFAULTS;

/** The interval that a transition began, with the time of that transition. */
type Transition = ConditionInterval & Timed;

/** Rows without times lie at least as far apart as their ages say, so those ages stand in for a clock. */
function timeByAges(undated: readonly Transition[]): Transition[] {
  let elapsed = 0;
  return undated.map((transition) => {
    const at = elapsed;
    elapsed += transition.age ?? 0;
    return { ...transition, at };
  });
}

/** Dated and undated transitions cannot be ordered against each other, so each sort is searched on its own. */
function findFlaps(transitions: readonly Transition[], thresholds: FlapThresholds): Transition[] {
  const [dated, undated] = partition(transitions, ({ from }) => from !== null);
  return [dated, timeByAges(undated)].flatMap((sequence) => {
    const fast = findBursts(sequence, thresholds.changes, thresholds.minutes * MINUTE);
    const slow = findBursts(sequence, thresholds.slowChanges, thresholds.slowMinutes * MINUTE);
    return intersection(sequence, [...fast, ...slow]);
  });
}

const isDuringUpdate = (context: RuleContext, { at }: Transition): boolean =>
  listUpdates(context).some(({ completed, from, to }) =>
    at === null ? !completed : from !== null && at >= from && at <= (to ?? Infinity),
  );

/** `precision` is that of the coarsest transition. */
function formatFlapSpan(span: Span | null, precision: number): string {
  if (!span) return 'in rows that have no times';
  const duration = span.to - span.from;
  return precision > MINUTE
    ? `within ${formatDuration(Math.max(duration, precision))}`
    : `in ${formatDuration(duration)}`;
}

function judgeCondition(context: RuleContext, operator: Operator, type: string, thresholds: FlapThresholds) {
  const changed = conditionIntervals(operator, type).filter((interval) => interval.changed);
  const allTransitions = changed.map((interval) => ({ ...interval, at: interval.from }));
  return judgeAfterInstall(context, allTransitions, (transitions) => {
    const flaps = findFlaps(transitions, thresholds);
    if (flaps.length === 0) return null;
    const span = enclosingSpan(flaps.map(({ from }) => from));
    const precision = maxBy(flaps, (flap) => flap.precision)?.precision ?? 0;
    // Operators go in and out of Progressing during an update, so that alone is expected.
    const outsideUpdates = transitions.filter((transition) => !isDuringUpdate(context, transition));
    const isExpected = type === 'Progressing' && findFlaps(outsideUpdates, thresholds).length === 0;
    const unseen = sumBy(flaps, (flap) => flap.unseen);
    const unseenText = unseen ? `, and at least ${formatCount(unseen, 'more time')} unseen` : '';
    const advice = 'Compare the messages of the changes, and the writes just before each';
    return {
      object: operator.object,
      severity: isExpected ? 'info' : 'warning',
      confidence: span && precision <= MINUTE ? 'proven' : 'likely',
      ...(span ?? { from: null, to: null }),
      count: flaps.length,
      reasons: distinctReasons(flaps),
      title: `${nameObject(operator.object)} flaps: ${type} changed ${flaps.length} times`,
      summary: `${operator.name} flaps: ${type} changed ${flaps.length} times ${formatFlapSpan(span, precision)}${unseenText}${isExpected ? ', during an update' : ''}.`,
      facts: [
        {
          label: 'Changes',
          value: `${flaps.length} ${formatFlapSpan(span, precision)}`,
          note: unseen ? `at least ${unseen} more unseen` : undefined,
        },
        { label: 'Condition', value: type, note: isExpected ? 'during an update' : undefined },
      ],
      nextStep: { advice, command: ocInspect(operator) },
      needs: span
        ? needsCoverage('conditions', ((span.to - span.from) * thresholds.changes) / flaps.length)
        : { signal: 'conditions', seconds: thresholds.minutes * (MINUTE / SECOND) },
      evidence: flaps.map((flap) => citeCondition(operator, type, flap)),
    };
  });
}

/** An operator gets one finding, about its worst condition. The summary names the others of the same severity. */
function judgeOperator(context: RuleContext, operator: Operator, thresholds: FlapThresholds): DraftFinding | null {
  const drafts = operator.conditions.flatMap(({ type }) =>
    judgeCondition(context, operator, type, thresholds).map((draft) => ({ ...draft, type })),
  );
  // Warnings come first, then conditions other than Progressing, then the one that changed most often.
  const [worst] = sortBy(drafts, [
    ({ severity }) => severity === 'info',
    ({ type }) => type === 'Progressing',
    ({ count = 0 }) => -count,
  ]);
  if (!worst) return null;
  const others = drafts.filter((draft) => draft !== worst && draft.severity === worst.severity).map(({ type }) => type);
  const draft = { ...worst, conditions: [worst.type, ...others] };
  if (others.length === 0) return draft;
  return addCaveat(draft, `${formatList(others)} flapped too.`, { label: 'Also flapped', value: formatList(others) });
}

export const flapping = defineRule({
  kind: 'flapping',
  explanation:
    'A condition keeps changing its status, so any single look at the operator may mislead. One blip is two changes, and no flap.',
  signal: 'conditions',
  thresholds: DEFAULTS,
  countsTransitions: true,
  judge: (context, thresholds) =>
    context.operators.flatMap((operator) => judgeOperator(context, operator, thresholds) ?? []),
});
