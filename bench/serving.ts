// The benchmarks that time the requests of a server's pages, with ten million stored writes.
import { cp } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../server/demo/simulation';
import { withScratchFolder } from '../server/ingest/scratch-folder';
import { buildRatesUpdate } from '../server/store/duplicate-writes';
import { EmbeddedStore } from '../server/store/embedded-store';
import { routeUrl, type RouteName, type UrlParams } from '../shared/api/routes';
import type { Report } from '../shared/domain/report';
import { SECOND, type Span } from '../shared/lib/time';
import { EVENTS_PER_SECOND, MILLION_EVENTS, START, prepareAuditLogs, prepareCachedFolder } from './data';
import { FLAPSCOPE, printResult, runCommand, timeRequest, withServer } from './measure';
import { CLUSTER_PAGE_ROUTES, pickWindow, showTimings, timePage, type Timing } from './page-requests';

/** A quarter of the million events are writes, so this many copies make ten million writes. */
const COPIES = 40;
const COPY_DURATION = Math.ceil((MILLION_EVENTS.events / EVENTS_PER_SECOND) * SECOND);
const STORED_SPAN: Span = { from: START, to: START + COPIES * COPY_DURATION };

/** Returns a store with ten million writes. It imports the million events once, and copies them with SQL. */
const prepareLargeStore = (): Promise<string> =>
  prepareCachedFolder('store', async (folder) => {
    const logs = await prepareAuditLogs(MILLION_EVENTS);
    await runCommand(FLAPSCOPE[0], [FLAPSCOPE[1], 'import', logs, '--cluster', 'large', '--data', folder]);
    const store = await EmbeddedStore.open(folder);
    // Each copy gets new times, IDs and resource versions, and new names for the objects that it creates.
    for (let copy = 1; copy < COPIES; copy++) {
      await store.db.query(
        `INSERT INTO writes SELECT * REPLACE (ts + ${copy * COPY_DURATION} AS ts, request + ${copy} AS request, uuid()::VARCHAR AS audit_id,
           (sent_version::BIGINT + ${copy} * 10000000)::VARCHAR AS sent_version, if(verb = 'create', object || '-${copy}', object) AS object)
         FROM writes WHERE ts < ${START + COPY_DURATION}`,
      );
    }
    await store.db.query(buildRatesUpdate(`ts >= ${START + COPY_DURATION}`, 1));
    const newEnd = JSON.stringify({ to: STORED_SPAN.to });
    await store.db.query(`UPDATE facts SET body = json_merge_patch(body, '${newEnd}') WHERE kind = 'coverage'`);
    await store.db.query('DELETE FROM derived');
    await store.close();
  });

export async function benchPages(): Promise<void> {
  await withServer(['--data', await prepareLargeStore()], async ({ url, readMegabytes }) => {
    const random = new Random(5);
    const timeVisits = async (routes: RouteName[], visits: number, params: UrlParams = {}): Promise<Timing[]> => {
      const timings: Timing[] = [];
      for (let visit = 0; visit < visits; visit++) {
        const window = pickWindow(STORED_SPAN, random);
        timings.push(...(await timePage(url, routes, { cluster: 'large', ...params, ...window })));
      }
      return timings;
    };
    const reportUrl = url + routeUrl('report', { cluster: 'large' });
    printResult('the first request after the start', await timeRequest(reportUrl), 'ms');
    printResult('stored', ((await (await fetch(reportUrl)).json()) as Report).writes, 'writes');
    showTimings(await timeVisits(CLUSTER_PAGE_ROUTES, 100), 200);
    console.log('  With heartbeats shown:');
    showTimings(await timeVisits(CLUSTER_PAGE_ROUTES, 40, { heartbeats: 'true' }), 200);
    console.log('  Other pages:');
    showTimings(await timeVisits(['writes'], 20));
    showTimings(await timeVisits(['object'], 20, { key: 'deployments.apps/shop/web' }));
    printResult('server memory', await readMegabytes(), 'MB');
  });
}

export function benchPagesDuringImport(): Promise<void> {
  return withScratchFolder(async (storeFolder) => {
    await cp(await prepareLargeStore(), storeFolder, { recursive: true });
    const logs = await prepareAuditLogs(MILLION_EVENTS);
    await withServer(['--data', storeFolder], async ({ url }) => {
      // The first request analyses the whole cluster, which this benchmark does not measure.
      await timePage(url, CLUSTER_PAGE_ROUTES, { cluster: 'large' });
      const random = new Random(6);
      const timings: Timing[] = [];
      const state = { importing: true };
      const importLogs = async (): Promise<void> => {
        for (const cluster of ['one', 'two', 'three'])
          await runCommand(FLAPSCOPE[0], [FLAPSCOPE[1], 'import', logs, '--cluster', cluster, '--server', url]);
      };
      const imported = importLogs().finally(() => (state.importing = false));
      while (state.importing) {
        const window = pickWindow(STORED_SPAN, random);
        timings.push(...(await timePage(url, CLUSTER_PAGE_ROUTES, { cluster: 'large', ...window })));
        await sleep(100);
      }
      await imported;
      showTimings(timings, 500);
    });
  });
}
