// What judging one window of a cluster gives.
import type { ClusterModel } from '../../../shared/domain/model';
import type { Report } from '../../../shared/domain/report';
import type { RuleResults } from '../../rules/apply-rules';

export interface Judgement extends Pick<RuleResults, 'nextSteps'> {
  /** The cluster's model, cut to the window. */
  model: ClusterModel;
  report: Report;
}
