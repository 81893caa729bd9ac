// The rows that time a server's answers.
import { cp } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiServer, Random, type Request } from '../server/demo/simulation';
import { withScratchFolder } from '../server/ingest/scratch-folder';
import { EmbeddedStore } from '../server/store/embedded-store';
import { rollUpSql } from '../server/store/load';
import { routeUrl, type RouteName, type UrlParams } from '../shared/api/routes';
import type { Report } from '../shared/domain/report';
import { groupBy } from '../shared/lib/lists';
import type { Span } from '../shared/lib/spans';
import { MINUTE, SECOND, toRfc3339, wallClock } from '../shared/lib/time';
import { MILLION } from './commands';
import { EVENTS_PER_SECOND, START, auditLogs, cached, traffic } from './data';
import { FLAPSCOPE, latency, p95, run, show, withServer } from './measure';

const COPIES = 40;
const LENGTH = Math.ceil((MILLION.events / EVENTS_PER_SECOND) * SECOND);
const STORED: Span = { from: START, to: START + COPIES * LENGTH };
const CLUSTER_PAGE: RouteName[] = ['overview', 'rates'];

/** The million events, imported, then repeated by SQL with new times, versions and names of short-lived objects. */
const largeStore = (): Promise<string> =>
  cached('store', async (data) => {
    await run(FLAPSCOPE[0], [FLAPSCOPE[1], 'import', await auditLogs(MILLION), '--cluster', 'large', '--data', data]);
    const store = await EmbeddedStore.open(data);
    for (let copy = 1; copy < COPIES; copy++) {
      await store.db.query(
        `INSERT INTO writes SELECT * REPLACE (ts + ${copy * LENGTH} AS ts, request + ${copy} AS request, uuid()::VARCHAR AS audit_id,
           (sent_version::BIGINT + ${copy} * 10000000)::VARCHAR AS sent_version, if(verb = 'create', object || '-${copy}', object) AS object)
         FROM writes WHERE ts < ${START + LENGTH}`,
      );
    }
    await store.db.query(rollUpSql(`ts >= ${START + LENGTH}`, 1));
    await store.db.query(
      `UPDATE facts SET body = json_merge_patch(body, '{"to":${STORED.to}}') WHERE kind = 'coverage'`,
    );
    await store.db.query('DELETE FROM derived');
    await store.close();
  });

/** Anywhere, and from a minute to all of it, so that no two are the same and no cache helps. */
function windowIn({ from, to }: Span, random: Random): UrlParams {
  const length = Math.floor(Math.min(to - from, MINUTE * ((to - from) / MINUTE) ** random.next()));
  const start = random.between(from, to - length);
  return { from: toRfc3339(start), to: toRfc3339(start + length) };
}

type Samples = [route: RouteName, milliseconds: number][];

/** Opens a page as a browser does: all its requests at once. */
const visit = (url: string, routes: RouteName[], params: UrlParams): Promise<Samples> =>
  Promise.all(routes.map(async (route) => [route, await latency(url + routeUrl(route, params))]));

function showLatencies(samples: Samples, most?: number): void {
  for (const [route, some] of groupBy(samples, ([name]) => name)) {
    const times = some.map(([, time]) => time);
    show(`${route}: p95 of ${times.length} (slowest ${Math.max(...times).toFixed(0)} ms)`, p95(times), 'ms', most);
  }
}

export async function benchPages(): Promise<void> {
  await withServer(['--data', await largeStore()], async ({ url, megabytes }) => {
    const random = new Random(5);
    const browse = async (routes: RouteName[], visits: number, params: UrlParams = {}): Promise<Samples> => {
      const samples: Samples = [];
      for (let index = 0; index < visits; index++)
        samples.push(...(await visit(url, routes, { cluster: 'large', ...params, ...windowIn(STORED, random) })));
      return samples;
    };
    const report = url + routeUrl('report', { cluster: 'large' });
    show('the first request after the start', await latency(report), 'ms');
    show('stored', ((await (await fetch(report)).json()) as Report).writes, 'writes');
    showLatencies(await browse(CLUSTER_PAGE, 100), 200);
    console.log('  With heartbeats shown:');
    showLatencies(await browse(CLUSTER_PAGE, 40, { heartbeats: 'true' }), 200);
    console.log('  Other pages:');
    showLatencies(await browse(['writes'], 20));
    showLatencies(await browse(['object'], 20, { key: 'deployments.apps/shop/web' }));
    show('server memory', await megabytes(), 'MB');
  });
}

export function benchPagesDuringImport(): Promise<void> {
  return withScratchFolder(async (data) => {
    const [store, logs] = [await largeStore(), await auditLogs(MILLION)];
    await cp(store, data, { recursive: true });
    await withServer(['--data', data], async ({ url }) => {
      await visit(url, CLUSTER_PAGE, { cluster: 'large' });
      const [random, samples, state] = [new Random(6), [] as Samples, { importing: true }];
      const importAll = async (): Promise<void> => {
        for (const name of ['one', 'two', 'three'])
          await run(FLAPSCOPE[0], [FLAPSCOPE[1], 'import', logs, '--cluster', name, '--server', url]);
      };
      const imported = importAll().finally(() => (state.importing = false));
      while (state.importing) {
        samples.push(...(await visit(url, CLUSTER_PAGE, { cluster: 'large', ...windowIn(STORED, random) })));
        await sleep(100);
      }
      await imported;
      showLatencies(samples, 500);
    });
  });
}

const WEBHOOK = { rate: 20_000, batch: 400, senders: 32, people: 10, pauseMs: 2000, templates: 250 };

/** Batches as an API server posts them. Making each anew would take a core, so IDs, versions and times are overwritten. */
function batchMaker(): (index: number) => Buffer | undefined {
  const [server, requests] = [new ApiServer(new Random(7)), traffic(Infinity)];
  const nextItem = (): string =>
    server
      .log(requests.next().value as Request)
      .replace('"kind":"Event","apiVersion":"audit.k8s.io/v1",', '')
      .replace('"resourceVersion":"', '$&0000');
  const templates = Array.from({ length: WEBHOOK.templates }, () => {
    const items = Array.from({ length: WEBHOOK.batch }, nextItem).join(',');
    const text = `{"kind":"EventList","apiVersion":"audit.k8s.io/v1","metadata":{},"items":[${items}]}\n`;
    const after = (pattern: RegExp): number[] => Array.from(text.matchAll(pattern), (hit) => hit.index + hit[0].length);
    return { bytes: Buffer.from(text), ids: after(/"(?:auditID|resourceVersion)":"/g), times: after(/Timestamp":"/g) };
  });
  return (index) => {
    const template = templates[index % templates.length];
    if (!template) return undefined;
    const { bytes, ids, times } = template;
    const lap = Buffer.from(String(1000 + Math.floor(index / templates.length)));
    const now = Buffer.from(new Date().toISOString().slice(0, 23));
    for (const at of ids) bytes.set(lap, at);
    for (const at of times) bytes.set(now, at);
    return bytes;
  };
}

export function benchWebhook(seconds: number): Promise<void> {
  const batchAt = batchMaker();
  const total = (seconds * WEBHOOK.rate) / WEBHOOK.batch;
  return withScratchFolder((data) =>
    withServer(['--data', data], async ({ url, megabytes }) => {
      const target = url + routeUrl('audit', { cluster: 'live' });
      const post = (index: number): Promise<number> => latency(target, batchAt(index));
      await post(0);
      const [began, from] = [performance.now(), wallClock()];
      const [acks, memory, samples] = [[] as number[], [] as number[], [] as Samples];
      const state = { next: 1, sending: true };
      const send = async (): Promise<void> => {
        // A server that falls far behind is not waited for.
        while (state.next <= total && performance.now() < began + seconds * 1050) {
          const index = state.next++;
          await sleep(Math.max(0, began + (index / total) * seconds * 1000 - performance.now()));
          acks.push(await post(index));
        }
      };
      const browse = async (person: number): Promise<void> => {
        const random = new Random(person);
        while ((await sleep(random.between(0, 2 * WEBHOOK.pauseMs)), state.sending)) {
          const window = person % 2 ? windowIn({ from, to: wallClock() }, random) : {};
          samples.push(...(await visit(url, CLUSTER_PAGE, { cluster: 'live', ...window })));
        }
      };
      const watchMemory = async (): Promise<void> => {
        while ((await sleep(1000), state.sending)) memory.push(await megabytes());
      };
      const others = [watchMemory(), ...Array.from({ length: WEBHOOK.people }, (_, person) => browse(person))];
      await Promise.all(Array.from({ length: WEBHOOK.senders }, send)).finally(() => (state.sending = false));
      const took = (performance.now() - began) / 1000;
      await Promise.all(others);

      const { inputs } = (await (await fetch(url + routeUrl('report', { cluster: 'live' }))).json()) as Report;
      show(
        `acknowledged, of ${WEBHOOK.rate} offered, for ${seconds} s`,
        (acks.length * WEBHOOK.batch) / took,
        'events/s',
      );
      show('behind at the end', took - (acks.length / total) * seconds, 's', 2);
      show('acknowledged but not stored', (acks.length + 1) * WEBHOOK.batch - (inputs[0]?.records ?? 0), 'events', 0);
      show('acknowledgement: p95', p95(acks), 'ms');
      showLatencies(samples);
      for (const [fifth, some] of groupBy(memory.entries(), ([index]) => Math.floor((index * 5) / memory.length)))
        show(`peak memory in fifth ${fifth + 1} of the run`, Math.max(...some.map(([, size]) => size)), 'MB');
    }),
  );
}
