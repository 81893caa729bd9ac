// The list of rules. A new rule is one file and one entry here.
import type { Severity } from '../../shared/domain/report';
import { nodeDegraded } from './machines/node-degraded';
import { nodeNotReady } from './machines/node-not-ready';
import { poolDegraded } from './machines/pool-degraded';
import { poolPaused } from './machines/pool-paused';
import { duplicateOwner } from './objects/duplicate-owner';
import { repeatingEvent } from './objects/repeating-event';
import { staleOwner } from './objects/stale-owner';
import { csvFailed } from './olm/csv-failed';
import { csvStuck } from './olm/csv-stuck';
import { installLoop } from './olm/install-loop';
import { ownerConflict } from './olm/owner-conflict';
import { subscriptionFailed } from './olm/subscription-failed';
import { clusterFailing } from './operators/cluster-failing';
import { conditionHygiene } from './operators/condition-hygiene';
import { degraded } from './operators/degraded';
import { flapping } from './operators/flapping';
import { stuckCondition } from './operators/stuck-condition';
import { stuckProgressing } from './operators/stuck-progressing';
import { unavailable } from './operators/unavailable';
import { upgradeBlocked } from './operators/upgrade-blocked';
import { versionLagging } from './operators/version-lagging';
import { versionMissing } from './operators/version-missing';
import type { Rule, RuleThresholds } from './rule';
import { neverProgressing } from './updates/never-progressing';
import { progressingDuringNodeRollout } from './updates/progressing-during-node-rollout';
import { apiServiceUnavailable } from './workloads/apiservice-unavailable';
import { podFailing } from './workloads/pod-failing';
import { workloadUnavailable } from './workloads/workload-unavailable';
import { conflictStorm } from './writes/conflict-storm';
import { hotLoop } from './writes/hot-loop';
import { recreateLoop } from './writes/recreate-loop';
import { refusedWrites } from './writes/refused-writes';
import { writeFight } from './writes/write-fight';

const DEFINITIONS = [
  unavailable,
  degraded,
  flapping,
  stuckProgressing,
  versionMissing,
  versionLagging,
  upgradeBlocked,
  clusterFailing,
  nodeNotReady,
  nodeDegraded,
  poolDegraded,
  poolPaused,
  workloadUnavailable,
  podFailing,
  apiServiceUnavailable,
  writeFight,
  hotLoop,
  conflictStorm,
  refusedWrites,
  recreateLoop,
  ownerConflict,
  duplicateOwner,
  installLoop,
  csvFailed,
  csvStuck,
  subscriptionFailed,
  staleOwner,
  stuckCondition,
  conditionHygiene,
  repeatingEvent,
  neverProgressing,
  progressingDuringNodeRollout,
];

/** Raise it when an existing rule changes what it finds or a summary what it holds, so that cached results are made again. */
export const RULES_VERSION = 9;

export type RuleKind = (typeof DEFINITIONS)[number]['kind'];

export const RULES: readonly Rule<RuleKind>[] = DEFINITIONS;

/** A finding from a server or a lake of another version may name a rule that this version lacks. */
export const findRule = (kind: string): Rule<RuleKind> | undefined => RULES.find((rule) => rule.kind === kind);

/** Each rule's thresholds, and under `install` how long an unfinished install excuses trouble. */
export type Thresholds = Record<RuleKind, RuleThresholds> & {
  install: { graceMinutes: number };
  /** Of the rules that `--config` gives one. They are here because a cached result depends on them as on a threshold. */
  severities?: Partial<Record<RuleKind, Severity>>;
};

export const DEFAULT_THRESHOLDS = {
  ...Object.fromEntries(RULES.map(({ kind, thresholds }) => [kind, thresholds])),
  install: { graceMinutes: 40 },
} as Omit<Thresholds, 'severities'>;
