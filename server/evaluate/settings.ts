import type { KnownIssue } from '../../shared/api/known-issues';
import { DEFAULT_THRESHOLDS, type Thresholds } from '../rules/registry';

/** What users can change about how a cluster is judged, with `--config` and `--known-issues`. */
export interface Settings {
  thresholds: Thresholds;
  knownIssues: KnownIssue[];
}

export const DEFAULT_SETTINGS: Settings = { thresholds: DEFAULT_THRESHOLDS, knownIssues: [] };
