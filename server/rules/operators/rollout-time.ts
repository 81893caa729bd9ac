// How long an operator may take to roll something out, for the rules `stuck-progressing` and `version-lagging`.
import type { Operator } from '../../../shared/domain/model';
import { MINUTE } from '../../../shared/lib/time';
import type { RuleThresholds } from '../rule';

export interface RolloutThresholds extends RuleThresholds {
  minutes: number;
  minutesByOperator: Record<string, number>;
  /** How long a whole update may take. It is used where the data does not date an operator's own rollout. */
  updateHours: number;
}

export const DEFAULT_ROLLOUT_THRESHOLDS: RolloutThresholds = {
  minutes: 30,
  // It drains and reboots every node.
  minutesByOperator: { 'machine-config': 90 },
  updateHours: 3,
};

export const maxRolloutTime = ({ name }: Operator, { minutes, minutesByOperator }: RolloutThresholds): number =>
  (Object.hasOwn(minutesByOperator, name) ? (minutesByOperator[name] ?? 0) : minutes) * MINUTE;
