// A condition as `Type=Status`. A fault or an activity has the colours of its bar on a timeline.
import { createStateFinder } from '../../shared/charts/condition-states';
import type { Tone } from '../../shared/charts/palette';
import type { Condition } from '../../shared/domain/facts';
import classes from './condition-label.module.css';

type ObjectCondition = Pick<Condition, 'type' | 'status' | 'reason'> & { object: string };

/** Undefined for a status that is fine. */
export const findConditionTone = (condition: ObjectCondition): Tone | undefined =>
  createStateFinder(condition.object)(condition.type, condition)?.tone;

export function ConditionLabel(condition: ObjectCondition) {
  const tone = findConditionTone(condition);
  const colours = tone && {
    borderColor: `var(--${tone}-edge)`,
    background: `var(--${tone}-fill)`,
    color: `var(--${tone}-label)`,
  };
  return (
    <span className={classes.label} style={colours} data-tone={tone}>
      {condition.type}={condition.status}
    </span>
  );
}
