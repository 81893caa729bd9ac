import { rule } from '../rule';
import { judgeOutages } from './outage';

export const unavailable = rule({
  kind: 'unavailable',
  explanation: 'The operator reported that what it runs was not working. However short, that is an outage.',
  signal: 'conditions',
  limits: { criticalMinutes: 5 },
  judge: judgeOutages('Available', 'False'),
});
