// A cluster with something of each kind that a search finds.
import { audit, conflictLine, csv, event, every, lines, operator, savedAt, stamp } from './fixtures';
import { crashingPod } from './subjects';

export const ODD_MESSAGE = `100% of <b>"a_b"</b> isn't (.*) [ready] \\d`;
export const LONG_MESSAGE = `${'Some words before. '.repeat(20)}The quorum is lost. ${'More words after. '.repeat(20)}`;

const degraded = (revision, reason, message) =>
  operator('dns', { Degraded: ['True', 600, reason, message] }, { revision });
const writeStatus = (time, body) => ({
  time,
  object: 'clusteroperators.config.openshift.io/-/dns',
  subresource: 'status',
  body,
});

const CONSOLE_CONFIG = {
  apiVersion: 'operator.openshift.io/v1',
  kind: 'Console',
  metadata: { name: 'cluster' },
  status: {
    conditions: [{ type: 'RouteProgressing', status: 'True', message: 'No ingress', lastTransitionTime: stamp(100) }],
  },
};

/** It covers two hours. dns is degraded from the tenth minute on, and changes its message in the thirtieth. */
export const SEARCHED_FILES = {
  'audit.log': audit(
    writeStatus(0, operator('dns', {}, { revision: 1 })),
    writeStatus(600, degraded(2, 'NoUpstream', 'The resolver timed out')),
    writeStatus(1800, degraded(3, 'NoPods', 'No pod answers')),
    every(1, 60, 3000).map((time) => ({ time, object: `configmaps/shop/basket-${time}` })),
    { time: 3100, object: 'configmaps/shop/basket' },
    { time: 7200, object: 'secrets/shop/last_key' },
  ),
  'objects.json': lines(
    operator('etcd', { Available: ['False', 6000, 'NoQuorum', LONG_MESSAGE] }),
    operator('cluster-dns-helper'),
    crashingPod('openshift-dns/resolver-0'),
    csv('cache.v1', [
      [100, 'Pending', 'RequirementsUnknown', 'Not checked yet'],
      [200, 'Succeeded', 'InstallSucceeded', 'All is well'],
    ]),
    CONSOLE_CONFIG,
    ...[2400, 4800].map((time) => event(time, 'The image cannot be pulled', { type: 'Warning', reason: 'Failed' })),
    event(2500, ODD_MESSAGE, { type: 'Warning', reason: 'Odd' }),
    savedAt(7200),
  ),
  'operator.log': `time="${stamp(6099)}" level=info msg="the cache is stale"\n${conflictLine(6100, 'clusteroperators.config.openshift.io', 'etcd', '')}`,
};

export function toForm(files) {
  const form = new FormData();
  for (const [name, content] of Object.entries(files)) form.append('file', new Blob([content]), name);
  return form;
}
