// Measures a lake of 1,000 CI runs and 50M writes, as read by DuckDB and by a two-node Trino.
import { sum } from 'es-toolkit';
import { deepStrictEqual } from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, utimes, writeFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { OPERATOR_NAMES, buildCiRunArtifact } from '../server/demo/demo-clusters';
import { Random, auditLog, serviceAccount, type SimulatedRequest } from '../server/demo/simulation';
import { withScratchFolder } from '../server/ingest/scratch-folder';
import { DuckDbLakeEngine } from '../server/lake/duckdb-engine';
import { clusterFolder, lakeRoot, tableFile } from '../server/lake/lake-layout';
import { TrinoLakeEngine } from '../server/lake/trino-engine';
import { DuckDb } from '../server/store/duckdb';
import type { SqlEngine } from '../server/store/schema';
import { sqlLiteral } from '../server/store/sql-text';
import { lowerMedian } from '../shared/lib/lists';
import { HOUR, MILLISECOND, MINUTE } from '../shared/lib/time';
import { START } from './data';
import { FLAPSCOPE, printResult, runCommand, timeRequest, withServer } from './measure';

const RUNS = 1000;
const IMPORTED_RUNS = 4;
const WRITES_PER_RUN = 50_000;
const WHOLE_LAKE_QUERY = `SELECT manager, count(*) AS writes, count(*) FILTER (WHERE code = 409) AS conflicts FROM writes GROUP BY 1 ORDER BY 1`;
/** The requests that a cluster's page makes. */
const CLUSTER_PAGE_PATHS = ['overview/brief', 'rates'];

async function measureSeconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Simulates an hour of writes, mostly to leases, in which two operators fight over one ConfigMap. */
function simulateRequests(seed: number): SimulatedRequest[] {
  const random = new Random(seed);
  const fight = random.periodicTimes(START, START + 10 * MINUTE, 10_000 * MILLISECOND).flatMap((at) =>
    ['dns', 'ingress'].map((name, turn) => ({
      at: at + turn * 200 * MILLISECOND,
      by: serviceAccount(`openshift-${name}`, name),
      object: 'configmaps/openshift-config/contested',
    })),
  );
  const routine = Array.from({ length: WRITES_PER_RUN - fight.length }, (): SimulatedRequest => {
    const name = random.pick(OPERATOR_NAMES);
    const lease = random.next() < 0.6;
    return {
      at: random.between(START, START + HOUR),
      by: serviceAccount(`openshift-${name}`, name),
      object: `${lease ? 'leases.coordination.k8s.io' : 'configmaps'}/openshift-${name}/${name}-${random.between(0, lease ? 3 : 100)}`,
    };
  });
  return [...fight, ...routine];
}

/** Imports a few runs. The rest are copies of their files, each with a name of its own. */
async function createLake(scratch: string, lake: string): Promise<void> {
  const [log, objects] = [join(scratch, 'audit.log'), join(scratch, 'operators.json')];
  const times: number[] = [];
  for (let index = 0; index < IMPORTED_RUNS; index++) {
    await writeFile(log, auditLog(simulateRequests(index), index));
    await writeFile(
      objects,
      buildCiRunArtifact(`4.${18 + (index % 2)}.0`, START, { degraded: index === 1 ? 'ingress' : undefined }),
    );
    const command = [FLAPSCOPE[1], 'import', log, objects, '--cluster', `run-${index}`, '--lake', lake];
    times.push(await measureSeconds(() => runCommand(FLAPSCOPE[0], command)));
  }
  printResult(`import one run of ${WRITES_PER_RUN} writes (median of ${IMPORTED_RUNS})`, lowerMedian(times), 's');
  const db = new DuckDb(':memory:');
  for (let index = IMPORTED_RUNS; index < RUNS; index++) {
    const [original, name] = [`run-${index % IMPORTED_RUNS}`, `run-${index}`];
    const [from, to] = [clusterFolder(lake, original), clusterFolder(lake, name)];
    await cp(from, to, { recursive: true });
    await db.query(
      `COPY (SELECT replace(body, ?, ?) AS body FROM read_parquet(${sqlLiteral(tableFile(from, 'clusters'))}))
       TO ${sqlLiteral(tableFile(to, 'clusters'))}`,
      [`"${original}"`, `"${name}"`],
    );
  }
  await db.close();
  const kibibytes = parseInt((await runCommand('du', ['-sk', lake])).stdout);
  printResult(`the lake, with those runs copied until there are ${RUNS}`, (kibibytes * 1024) / 1e6, 'MB');
}

async function withTrino(work: (url: string) => Promise<void>): Promise<void> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const child = spawn('scripts/trino.sh', ['--port', String(port)], { stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'close');
  try {
    await Promise.race([once(child.stdout, 'data'), ended]);
    if (child.exitCode !== null) throw new Error('Trino did not start.');
    await work(`http://127.0.0.1:${port}`);
  } finally {
    child.kill();
    await ended;
  }
}

/** Prints one engine's times, and returns its rows for the whole-lake query so that they can be compared. */
function measureEngine(name: string, lake: string, flags: string[], engine: SqlEngine): Promise<unknown> {
  return withServer(['--lake', lake, ...flags], async ({ url }) => {
    const time = async (label: string, work: () => Promise<unknown>): Promise<void> =>
      printResult(`${name}: ${label}`, await measureSeconds(work), 's');
    const get = (path: string): Promise<number> => timeRequest(`${url}/api/v1/${path}`);
    await time('fleet page, first after the start', () => get('fleet'));
    await time('fleet page, lake unchanged', () => get('fleet'));
    await utimes(lakeRoot(lake), new Date(), new Date());
    await time('fleet page, lake changed', () => get('fleet'));
    for (const [index, variant] of ['first', 'of another cluster'].entries())
      await time(`cluster page, ${variant}`, () =>
        Promise.all(CLUSTER_PAGE_PATHS.map((path) => get(`clusters/run-${index}/${path}`))),
      );

    let totals: { writes: number }[] = [];
    // An engine caches rows by the text of the query, so each attempt needs a different text.
    for (const variant of ['first', 'again'])
      await time(
        `whole-lake query, ${variant}`,
        async () => (totals = await engine.query(`${WHOLE_LAKE_QUERY} -- ${variant}`)),
      );
    printResult(`${name}: writes counted`, sum(totals.map(({ writes }) => writes)), 'writes');
    printResult(`${name}: load average of the last minute`, loadavg()[0] ?? NaN, '');
    return totals;
  }).finally(() => engine.close());
}

export function benchLake(): Promise<void> {
  return withScratchFolder(async (scratch) => {
    const lake = join(scratch, 'lake');
    await createLake(scratch, lake);
    const totals = await measureEngine('DuckDB', lake, [], new DuckDbLakeEngine(lake));
    await withTrino(async (url) => {
      const trino = new TrinoLakeEngine(lake, { url, catalog: 'lake', timeoutSeconds: 280 });
      deepStrictEqual(await measureEngine('Trino', lake, ['--trino', url, '--trino-timeout', '280'], trino), totals);
      const nodes = await trino.query<{ node: string; scanned: number }>(
        `SELECT node_id AS node, sum(raw_input_rows) AS scanned
         FROM system.runtime.tasks JOIN system.runtime.queries USING (query_id)
         WHERE query = ? AND physical_input_bytes > 0 GROUP BY 1 ORDER BY 1`,
        [`${WHOLE_LAKE_QUERY} -- again`],
      );
      for (const { node, scanned } of nodes)
        printResult(`Trino: the ${node}'s share of the last query`, scanned, 'rows');
      if (nodes.length < 2) throw new Error('One node did all the work.');
    });
  });
}
