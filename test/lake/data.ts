// A small cluster that gives every query something to find.
import { auditLog, clusterOperator, serviceAccount } from '../../server/demo/simulation';
import { MILLISECOND, MINUTE, SECOND } from '../../shared/lib/time';
import { MIN, every, operator } from '../support/fixtures';
import { dateLine, jsonList, table } from '../support/saves';

/** It has digits down to the microsecond. */
export const START = Date.UTC(2025, 2, 4, 10) * MILLISECOND + 123_457;
export const HOSTILE = `o'brien"); DROP TABLE writes; -- ? $1 \\ 100%_! FROM writes \u00e9\u{1f600}`;
export const CONTESTED = 'configmaps/openshift-dns/contested';
export const OPERATOR = 'clusteroperators.config.openshift.io/-/dns';

const dns = serviceAccount('openshift-dns', 'dns');
const intruder = { user: HOSTILE, agent: 'intruder' };
const related = [{ group: '', resource: 'namespaces', name: 'openshift-dns' }];

/** Two writers flip a field for `rounds` rounds, while an operator flaps. Each round has five writes. */
export function createLog(rounds, seed = 1) {
  const requests = Array.from({ length: rounds }, (_, round) => {
    const at = START + round * 20 * SECOND;
    const Degraded = [round % 2 ? 'True' : 'False', at + 2 * SECOND, 'Flipped', HOSTILE];
    const body = clusterOperator('dns', {
      version: '4.19.0',
      since: START - MINUTE,
      conditions: { Degraded },
      related,
    });
    return [
      { at, by: dns, object: CONTESTED, body: { data: { mode: 'plain' } } },
      { at: at + 221_001, by: intruder, object: CONTESTED, body: { data: { mode: HOSTILE } } },
      { at: at + SECOND, by: dns, object: 'secrets/openshift-dns/keys', code: round % 3 ? 200 : 409, noOp: true },
      { at: at + 2 * SECOND, by: dns, object: OPERATOR, subresource: 'status', body },
      {
        at: at + 3 * SECOND,
        by: dns,
        object: 'leases.coordination.k8s.io/openshift-dns/lock',
        code: round % 4 ? 200 : 403,
      },
    ];
  });
  return auditLog(requests.flat(), seed);
}

/** Four saves of an operator that does not change, and of a table in which only its age does. */
export const SAVES = every(MIN, 4)
  .map((time) => {
    const header = ['NAME', 'VERSION', 'AVAILABLE', 'PROGRESSING', 'DEGRADED', 'SINCE'];
    const row = ['etcd', '4.19.1', 'True', 'False', 'False', `${time}s`];
    return dateLine(time) + jsonList([operator('etcd')]) + table('co', header, row);
  })
  .join('');
