// Small made-up inputs that several suites share.
import { Random, auditLog, clusterOperator, serviceAccount } from '../../server/demo/simulation';
import { CLUSTER_SERVICE_VERSIONS, objectKey, operatorKey } from '../../shared/domain/object-keys';
import { MILLISECOND, MINUTE, SECOND, parseTime } from '../../shared/lib/time';

export const T0 = parseTime('2025-03-04T10:00:00Z');
export const CVO = serviceAccount('openshift-cluster-version', 'default', 'cluster-version-operator');
export const OLM = serviceAccount('openshift-operator-lifecycle-manager', 'olm-operator-serviceaccount', 'olm');

/** Text that would be markup, a formula or a terminal command if it were not kept as text. */
export const HOSTILE = `</script></title><img src=x onerror="window.hacked=1"> ]]> & [x](https://evil.example) \`a\` | \x1b[2J\x07`;

/** Lease renewals, and with `fight` five slow rounds over a CSV. */
export function auditOf({ minutes = 15, fight = false, start = T0 }) {
  const lease = objectKey('leases.coordination.k8s.io', 'kube-system', 'scheduler');
  const object = objectKey(CLUSTER_SERVICE_VERSIONS, 'openshift-operator-lifecycle-manager', 'packageserver');
  const renewals = new Random(1)
    .periodicTimes(start, start + minutes * MINUTE + 1, 10 * SECOND, 0)
    .map((at) => ({ at, by: serviceAccount('kube-system', 'scheduler'), object: lease }));
  const rounds = (fight ? [5, 199, 422, 683, 876] : []).flatMap((second) => [
    { at: start + second * SECOND, by: CVO, object },
    { at: start + second * SECOND + 27 * MILLISECOND, by: OLM, object },
  ]);
  return auditLog([...renewals, ...rounds], start % 1000003);
}

/** An audit log with bodies in which `console` goes down `blips` times for two seconds, beside a steady `dns`. */
export function blipsOf({ blips = 3, reason = 'RouteDown', message = 'The route does not answer' } = {}) {
  const status = (name, at, conditions = {}) => ({
    at,
    by: serviceAccount(`openshift-${name}`, `${name}-operator`),
    object: operatorKey(name),
    subresource: 'status',
    body: clusterOperator(name, { version: '4.19.3', since: T0, conditions }),
  });
  const edges = Array.from({ length: blips }, (_, index) => T0 + (index + 1) * 2 * MINUTE).flatMap((at) => [
    status('console', at, { Available: ['False', at, reason, message] }),
    status('console', at + 2 * SECOND, { Available: ['True', at + 2 * SECOND] }),
  ]);
  return auditLog([status('console', T0), status('dns', T0), ...edges, status('dns', T0 + 15 * MINUTE)], 7);
}
