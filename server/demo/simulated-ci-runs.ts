// Four weeks of CI runs that install a cluster. For some days the samples operator now and then reports no version,
// so the installer gives up on it. Other faults occur throughout. The times and rates are invented.
import { range } from 'es-toolkit';
import type { Labels } from '../../shared/domain/report';
import { DAY, MILLISECOND, MINUTE, SECOND, toRfc3339, type Span } from '../../shared/lib/time';
import { OPERATOR_NAMES } from './demo-clusters';
import { buildList, buildNode } from './simulated-objects';
import { Random, clusterOperator, clusterVersion, formatGoTime, toKubeTime, type ConditionsByType } from './simulation';

const SEED = 7;
const FIRST_BUILD = 5001;
const FIRST_DAY = Date.UTC(2025, 9, 6) * MILLISECOND;
const DURATION = 28 * DAY;
const PLATFORMS = ['aws', 'aws', 'gcp', 'azure', 'metal'];
const WORKERS = 2;
/** After the start of a run. */
const TIMES = { operatorsReady: 25 * MINUTE, installed: 35 * MINUTE, laterFault: 40 * MINUTE, end: 70 * MINUTE };

/** The runs that end in this time have the faulty operator. */
export const FAULTY_PERIOD: Span = { from: FIRST_DAY + 11 * DAY, to: FIRST_DAY + 20 * DAY };
const FAULTY_OPERATOR = 'openshift-samples';
/** The proportion of runs with each fault. That of the missing version applies only in the faulty period. */
const RATES = { missingVersion: 0.25, degradedIngress: 0.08, unavailableConsole: 0.03, degradedNode: 0.03 };

type Faults = Record<keyof typeof RATES, boolean>;
type Run = { startedAt: number; version: string; faults: Faults };

export interface SimulatedCiRun {
  build: number;
  labels: Labels;
  endedAt: number;
  faults: Faults;
  /** The text of each file by its path. */
  files: Record<string, string>;
}

const STILL_UPDATING = `Cluster operator ${FAULTY_OPERATOR} is still updating`;

function chooseConditions(operator: string, { startedAt, faults }: Run, random: Random): ConditionsByType {
  const since = startedAt + TIMES.laterFault;
  if (operator === 'ingress' && faults.degradedIngress) {
    const message = `Canary route checks have failed ${random.between(5, 40)} times in a row`;
    return { Degraded: ['True', since, 'CanaryChecksFailing', message] };
  }
  if (operator !== 'console' || !faults.unavailableConsole) return {};
  const message = `The route does not answer: dial tcp 10.0.${random.between(0, 256)}.7:443: i/o timeout`;
  return { Available: ['False', since, 'RouteHealthFailed', message] };
}

function buildClusterVersion({ startedAt, version, faults }: Run): object {
  if (!faults.missingVersion) return clusterVersion([[version, startedAt, startedAt + TIMES.installed]]);
  return clusterVersion([[version, startedAt]], {
    Failing: ['True', startedAt + TIMES.installed, 'ClusterOperatorNotAvailable', STILL_UPDATING],
  });
}

/** As in a cloud, the nodes have other names in each run. */
function buildWorkers({ startedAt, faults }: Run, random: Random): object[] {
  return range(WORKERS).map((index) => {
    const isDegraded = faults.degradedNode && index === 0;
    const daemon: Labels = isDegraded ? { state: 'Degraded', reason: 'The image cannot be pulled' } : { state: 'Done' };
    const conditions: ConditionsByType = { Ready: ['True', startedAt + TIMES.operatorsReady] };
    return buildNode(`ip-10-${index}-${random.between(0, 256)}-${random.between(2, 255)}`, {
      role: 'worker',
      conditions,
      daemon,
    });
  });
}

function buildObjects(run: Run, random: Random): string {
  const since = run.startedAt + TIMES.operatorsReady;
  const operators = OPERATOR_NAMES.map((name) => {
    const version = name === FAULTY_OPERATOR && run.faults.missingVersion ? null : run.version;
    return clusterOperator(name, { version, since, conditions: chooseConditions(name, run, random) });
  });
  return JSON.stringify(buildList([...operators, buildClusterVersion(run), ...buildWorkers(run, random)]));
}

function buildInstallerLog({ startedAt, version, faults }: Run): string {
  const formatLine = (after: number, level: string, message: string): string =>
    `time="${toKubeTime(startedAt + after)}" level=${level} msg="${message}"\n`;
  const progress = `Still waiting for the cluster to initialize: Working towards ${version}: 97% complete, waiting on monitoring`;
  const result = faults.missingVersion
    ? formatLine(TIMES.end - MINUTE, 'fatal', `failed to initialize the cluster: ${STILL_UPDATING}`)
    : formatLine(TIMES.installed, 'info', 'Install complete!');
  return formatLine(TIMES.operatorsReady - MINUTE, 'debug', progress) + result;
}

/** Oldest first. */
export function simulateCiRuns(count = 400): SimulatedCiRun[] {
  const random = new Random(SEED);
  const spacing = DURATION / count;
  return range(count).map((index) => {
    const endedAt = FIRST_DAY + Math.floor((index * spacing + random.between(0, spacing)) / SECOND) * SECOND;
    const startedAt = endedAt - TIMES.end;
    const isFaulty = endedAt >= FAULTY_PERIOD.from && endedAt < FAULTY_PERIOD.to;
    const faults = {
      missingVersion: random.next() < RATES.missingVersion && isFaulty,
      degradedIngress: random.next() < RATES.degradedIngress,
      unavailableConsole: random.next() < RATES.unavailableConsole,
      degradedNode: random.next() < RATES.degradedNode,
    };
    const version = `4.21.0-0.nightly-${toRfc3339(startedAt).slice(0, 'YYYY-MM-DD'.length)}`;
    const run = { startedAt, version, faults };
    const files = {
      'objects.json': buildObjects(run, random),
      'install.log': buildInstallerLog(run),
      timestamp: `${formatGoTime(endedAt)}\n`,
    };
    return { build: FIRST_BUILD + index, labels: { job: `e2e-${random.pick(PLATFORMS)}` }, endedAt, faults, files };
  });
}

/** The files of the runs in the folders that `import --runs` expects. */
export function layOutCiRuns(runs: readonly SimulatedCiRun[]): Record<string, string> {
  const entries = runs.flatMap(({ build, labels, files }) => {
    const folder = [...Object.entries(labels).map(([key, value]) => `${key}=${value}`), build].join('/');
    return Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text] as const);
  });
  return Object.fromEntries(entries);
}
