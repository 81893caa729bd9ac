import { maxBy, sum } from 'es-toolkit';
import {
  conditionIntervals,
  latestInterval,
  type ConditionInterval,
  type Operator,
} from '../../../shared/domain/model';
import { formatDuration } from '../../../shared/format/times';
import { formatCount, formatList } from '../../../shared/format/words';
import { enclosingSpan } from '../../../shared/lib/spans';
import { MINUTE } from '../../../shared/lib/time';
import { crowded, inspectCommand, preferSettled, reasonsOf, rule, runProof, type Context, type Draft } from '../rule';

const limits = { changes: 4, minutes: 15, slowChanges: 6, slowMinutes: 60 };

/** Rows without a clock lie at least as far apart as their ages say. */
function timesOf(changes: readonly ConditionInterval[]): number[] {
  let elapsed = 0;
  return changes.map(({ from, age }) => from ?? (elapsed += age ?? 0) - (age ?? 0));
}

function inUpdate({ clusterVersion: release }: Context, { from }: ConditionInterval): boolean {
  // CI intervals and metrics have no history, but show when the ClusterVersion was Progressing.
  const progressing = conditionIntervals(release, 'Progressing').filter(({ status }) => status === 'True');
  const updates = release?.history.length
    ? release.history.slice(0, -1)
    : progressing.map((run) => ({ ...run, completed: run !== latestInterval(release, 'Progressing') }));
  return updates.some((update) =>
    from === null ? !update.completed : update.from !== null && from >= update.from && from <= (update.to ?? Infinity),
  );
}

function judgeCondition(context: Context, operator: Operator, type: string, given: typeof limits): Draft[] {
  const burstIn = (changes: readonly ConditionInterval[]): ConditionInterval[] =>
    [changes.filter(({ from }) => from !== null), changes.filter(({ from }) => from === null)].flatMap((some) => {
      const times = timesOf(some);
      const indexes = new Set([
        ...crowded(times, given.changes, given.minutes * MINUTE),
        ...crowded(times, given.slowChanges, given.slowMinutes * MINUTE),
      ]);
      return some.filter((_, index) => indexes.has(index));
    });
  const changes = conditionIntervals(operator, type).filter(({ changed }) => changed);
  return preferSettled(
    context,
    changes,
    ({ from }) => from,
    (some) => {
      const burst = burstIn(some);
      if (burst.length === 0) return null;
      const span = enclosingSpan(burst.map(({ from }) => from));
      const coarse = maxBy(burst, ({ precision }) => precision)?.precision ?? 0;
      const vague = !span || coarse > MINUTE;
      const expected = type === 'Progressing' && burstIn(some.filter((run) => !inUpdate(context, run))).length === 0;
      const unseen = sum(burst.map((run) => run.unseen));
      const within = span
        ? `${vague ? 'within' : 'in'} ${formatDuration(Math.max(span.to - span.from, vague ? coarse : 0))}`
        : 'in rows that have no times';
      return {
        object: operator.object,
        severity: expected ? 'info' : 'warning',
        confidence: vague ? 'likely' : 'proven',
        ...(span ?? { from: null, to: null }),
        count: burst.length,
        reasons: reasonsOf(burst),
        summary: `${operator.name} flaps: ${type} changed ${burst.length} times ${within}${unseen ? `, and at least ${formatCount(unseen, 'more time')} unseen` : ''}${expected ? ', during an update' : ''}.`,
        nextStep: `Compare the messages of the changes, and the writes just before each: ${inspectCommand(operator)}`,
        needs: {
          signal: 'conditions',
          seconds: span
            ? Math.max(60, Math.round(((span.to - span.from) * given.changes) / burst.length / 1e6))
            : given.minutes * 60,
        },
        proofs: burst.map((run) => runProof(operator, type, run)),
      };
    },
  );
}

export const flapping = rule({
  kind: 'flapping',
  explanation:
    'A condition keeps changing its status, so any single look at the operator may mislead. One blip is two changes, and no flap.',
  signal: 'conditions',
  limits,
  judge: (context, given) =>
    context.operators.flatMap((operator) => {
      const drafts = operator.conditions.flatMap(({ type }) =>
        judgeCondition(context, operator, type, given).map((draft) => ({ type, draft })),
      );
      // One finding per operator: the worst condition speaks, and the others are named.
      const weight = ({ type, draft }: (typeof drafts)[number]): number =>
        (draft.severity === 'info' ? 0 : 1e9) + (type === 'Progressing' ? 0 : 1e6) + (draft.count ?? 0);
      const worst = maxBy(drafts, weight);
      const others = drafts
        .filter((other) => other !== worst && other.draft.severity === worst?.draft.severity)
        .map(({ type }) => type);
      if (!worst) return [];
      return [
        {
          ...worst.draft,
          summary: worst.draft.summary + (others.length > 0 ? ` ${formatList(others)} flapped too.` : ''),
        },
      ];
    }),
});
