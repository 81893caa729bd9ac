import { expect, it } from 'vitest';
import { auditLog, clusterOperator, serviceAccount } from '../../server/demo/simulation';
import { HOUR, SECOND, wallClock } from '../../shared/lib/time';
import { buildWritesLog, sendAudit } from '../support/live';
import { serve } from '../support/product';

it("exposes a live cluster's last hour, with labels that callers cannot multiply", async () => {
  const [server, start] = [await serve(), wallClock() - 3 * HOUR];
  const metrics = async () => (await fetch(`${server.url}/metrics`)).text();
  const flapping = auditLog(
    Array.from({ length: 9 }, (_, step) => {
      const at = start + step * 10 * SECOND;
      const body = clusterOperator('dns', {
        version: '1',
        since: start,
        conditions: { Available: [step % 2 ? 'False' : 'True', at] },
      });
      return {
        at,
        by: serviceAccount('lab', 'someone'),
        object: 'clusteroperators.config.openshift.io/-/dns',
        subresource: 'status',
        body,
      };
    }),
  );
  await sendAudit(server, 'lab', flapping);
  await server.upload('imported', flapping);
  await server.get('/api/v1/clusters/invented/report');
  const text = await metrics();
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'flapscope_clusters 2',
      'flapscope_findings{cluster="lab",kind="flapping",severity="warning"} 1',
      'flapscope_transitions{cluster="lab",operator="dns",condition="Available"} 8',
      'flapscope_collector_up{cluster="lab",collector="webhook"} 1',
      `flapscope_last_observation_timestamp_seconds{cluster="lab"} ${(start + 80 * SECOND) / SECOND}`,
      'flapscope_http_requests_total{route="report",code="404"} 1',
    ]),
  );
  expect(text).not.toMatch(/imported|invented|someone/);

  await sendAudit(server, 'lab', buildWritesLog('quiet', 1));
  await server.get('/api/v1/clusters/lab/report');
  expect(await metrics()).not.toContain('kind="flapping"');
});
