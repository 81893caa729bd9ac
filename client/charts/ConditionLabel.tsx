// A condition as `Type=Status`, after a swatch of its colour.
import type { PropsWithChildren } from 'react';
import { CORE_CONDITIONS } from '../../shared/domain/model';
import { Swatch } from './Swatch';

type CoreConditionType = (typeof CORE_CONDITIONS)[number]['type'];

/** A core condition in its bad status is classed by its type. `other` is a condition that is not one of the three. */
export function classifyCondition(type: string, status: string): CoreConditionType | 'good' | 'unknown' | 'other' {
  if (status === 'Unknown') return 'unknown';
  const coreCondition = CORE_CONDITIONS.find((condition) => condition.type === type);
  if (!coreCondition) return 'other';
  return status === coreCondition.badStatus ? coreCondition.type : 'good';
}

function chooseColour(type: string, status: string): string {
  const name = classifyCondition(type, status);
  return name === 'good' ? 'var(--clearCell)' : `var(--${name})`;
}

type Props = PropsWithChildren<{ type: string; status: string; bold?: boolean }>;

export const ConditionLabel = ({ type, status, bold = true, children }: Props) => (
  <Swatch fill={chooseColour(type, status)}>
    {bold ? <strong>{`${type}=${status}`}</strong> : `${type}=${status}`}
    {children}
  </Swatch>
);
