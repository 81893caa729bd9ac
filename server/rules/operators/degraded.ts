import { rule } from '../rule';
import { judgeOutages } from './outage';

export const degraded = rule({
  kind: 'degraded',
  explanation: 'The operator reported that it could not reach the state it wants, for long enough to matter.',
  signal: 'conditions',
  limits: { criticalMinutes: 5 },
  judge: judgeOutages('Degraded', 'True'),
});
