// CI runs in which the ingress operator degrades, for the tests of a finding across the fleet.
import { range } from 'es-toolkit';
import { clusterOperator, clusterVersion } from '../../server/demo/simulation';
import { operatorKey } from '../../shared/domain/object-keys';
import { DAY, HOUR, MINUTE } from '../../shared/lib/time';
import { HOSTILE, T0, auditOf } from './stories';

export const DEGRADED_INGRESS = { kind: 'degraded', object: operatorKey('ingress') };
export const CANARY_MESSAGE = `Canary checks fail ${HOSTILE}`;

/** With a reason, ingress has been degraded for 20 minutes when the run ends, an hour after it began. */
function buildRun(version, startedAt, reason) {
  const conditions = reason ? { Degraded: ['True', startedAt + 40 * MINUTE, reason, CANARY_MESSAGE] } : {};
  const items = [
    clusterOperator('ingress', { version, since: startedAt + 10 * MINUTE, conditions }),
    clusterOperator('dns', {
      version,
      since: startedAt + 10 * MINUTE,
      conditions: { Upgradeable: ['True', startedAt + HOUR] },
    }),
    clusterVersion([[version, startedAt, startedAt + 15 * MINUTE]]),
  ];
  return JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
}

/**
 * The folder for `import --runs`. On each of eight days from 4 March, 4.18 runs once, and 4.19 twice on each of two
 * platforms. On the first five days, 4.19 degrades on aws. The last run has only an audit log.
 */
export function buildIngressRuns() {
  const files = range(8).flatMap((day) =>
    ['4.19 aws', '4.19 gcp', '4.18 aws', '4.19 gcp', '4.19 aws'].map((job, slot) => {
      const [release, platform] = job.split(' ');
      const reason = day === 0 && slot === 0 ? 'LoadBalancerPending' : 'CanaryChecksFailing';
      const run = buildRun(`${release}.0`, T0 + day * DAY + slot * HOUR, job === '4.19 aws' && day < 5 && reason);
      return [`platform=${platform}/${day}${slot}/operators.json`, run];
    }),
  );
  return { ...Object.fromEntries(files), 'release=4.19/audit-only/audit.log': auditOf({ start: T0 + 8 * DAY }) };
}
