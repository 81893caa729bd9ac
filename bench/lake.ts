// A lake of 1,000 runs and 50M writes, read by DuckDB and by a two-node Trino.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { Random, account, auditLog, type Request } from '../server/demo/simulation';
import { OPERATOR_NAMES, ciRun } from '../server/demo/story';
import { DuckDb, literal } from '../server/store/duckdb';
import { LakeDb, clusterFolder, partOf } from '../server/store/lake';
import type { Engine } from '../server/store/schema';
import { TrinoDb } from '../server/store/trino';
import { HOUR, MILLISECOND, MINUTE } from '../shared/time';

const BIN = 'dist/server/bin.cjs';
const RUNS = Number(process.env.BENCH_LAKE_RUNS ?? 1000);
const IMPORTED = 4;
const WRITES_PER_RUN = 50_000;
const START = Date.UTC(2025, 2, 4) * MILLISECOND;
const WHOLE_LAKE = `SELECT manager, count(*) AS writes, count(*) FILTER (WHERE code = 409) AS conflicts FROM writes GROUP BY 1 ORDER BY 1`;
const PAGE = ['overview', 'rates'];

const row = (...cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);

async function timed(work: () => Promise<unknown>): Promise<string> {
  const began = performance.now();
  await work();
  return `${((performance.now() - began) / 1000).toFixed(2)} s`;
}

/** An hour of writes, mostly leases, with one fight in it. */
function requestsOf(seed: number): Request[] {
  const random = new Random(seed);
  const fight = random.beat(START, START + 10 * MINUTE, 10_000 * MILLISECOND).flatMap((at) =>
    ['dns', 'ingress'].map((name, turn) => ({
      at: at + turn * 200 * MILLISECOND,
      by: account(`openshift-${name}`, name),
      object: 'configmaps/openshift-config/contested',
    })),
  );
  const routine = Array.from({ length: WRITES_PER_RUN - fight.length }, (): Request => {
    const name = random.pick(OPERATOR_NAMES);
    const lease = random.next() < 0.6;
    return {
      at: random.between(START, START + HOUR),
      by: account(`openshift-${name}`, name),
      object: `${lease ? 'leases.coordination.k8s.io' : 'configmaps'}/openshift-${name}/${name}-${random.between(0, lease ? 3 : 100)}`,
    };
  });
  return [...fight, ...routine];
}

/** Imports a few runs. The rest are copies of their files, each with a name of its own. */
async function makeLake(work: string, lake: string): Promise<void> {
  const [log, objects] = [join(work, 'audit.log'), join(work, 'operators.json')];
  const times: string[] = [];
  for (let run = 0; run < IMPORTED; run++) {
    await writeFile(log, auditLog(requestsOf(run), run));
    await writeFile(objects, ciRun(`4.${18 + (run % 2)}.0`, START, { degraded: run === 1 ? 'ingress' : undefined }));
    const command = [BIN, 'import', log, objects, '--cluster', `run-${run}`, '--lake', lake];
    times.push(await timed(() => promisify(execFile)(process.execPath, command)));
  }
  console.log(`Importing a run of ${WRITES_PER_RUN} writes took ${times.join(', ')}.`);
  const db = new DuckDb(':memory:');
  const copying = await timed(async () => {
    for (let run = IMPORTED; run < RUNS; run++) {
      const [original, name] = [`run-${run % IMPORTED}`, `run-${run}`];
      const [from, to] = [clusterFolder(lake, original), clusterFolder(lake, name)];
      await cp(from, to, { recursive: true });
      await db.query(
        `COPY (SELECT replace(body, ?, ?) AS body FROM read_parquet(${literal(partOf(from, 'clusters'))}))
         TO ${literal(partOf(to, 'clusters'))}`,
        [`"${original}"`, `"${name}"`],
      );
    }
  });
  await db.close();
  const { stdout } = await promisify(execFile)('du', ['-sm', lake]);
  console.log(`Copying their files up to ${RUNS} runs took ${copying}. The lake has ${parseInt(stdout)} MB.`);
}

/** Runs a server for as long as `work` takes, from when it prints its address. */
async function withServer<T>(program: string, args: string[], work: (url: string) => Promise<T>): Promise<T> {
  const env = { ...process.env, FLAPSCOPE_LOG_LEVEL: 'warn' };
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'exit');
  try {
    for await (const line of createInterface(child.stdout)) {
      const url = /http:\/\/[\d.:]+/.exec(line)?.[0];
      if (url) return await work(url);
    }
    throw new Error(`${program} did not start.`);
  } finally {
    child.kill();
    await ended;
  }
}

async function freePort(): Promise<string> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return String(port);
}

interface Measured {
  times: Record<string, string>;
  totals: { writes: number }[];
}

function measure(lake: string, flags: string[], open: () => Engine): Promise<Measured> {
  return withServer(process.execPath, [BIN, 'serve', '--port', '0', '--lake', lake, ...flags], async (url) => {
    const get = async (path: string): Promise<void> => {
      const response = await fetch(`${url}/api/v1/${path}`);
      const body = await response.text();
      if (!response.ok) throw new Error(`${path}: ${body}`);
    };
    const page = (run: number): Promise<unknown> => Promise.all(PAGE.map((part) => get(`clusters/run-${run}/${part}`)));
    let totals: Measured['totals'] = [];
    const engine = open();
    // An engine keeps an answer by the text of its query, so each try has a text of its own.
    const whole = async (attempt: number): Promise<unknown> =>
      (totals = await engine.query(`${WHOLE_LAKE} -- ${attempt}`));
    const times = {
      'Fleet page, first after the start': await timed(() => get('fleet')),
      'Fleet page, again': await timed(() => get('fleet')),
      'Cluster page, first after the start': await timed(() => page(0)),
      'Cluster page, another cluster': await timed(() => page(1)),
      'Whole-lake query, first': await timed(() => whole(1)),
      'Whole-lake query, again': await timed(() => whole(2)),
    };
    await engine.close();
    return { times, totals };
  });
}

export async function benchLake(): Promise<void> {
  const work = await mkdtemp(join(tmpdir(), 'flapscope-bench-'));
  const lake = join(work, 'lake');
  try {
    await makeLake(work, lake);
    const embedded = await measure(lake, [], () => new LakeDb(lake));
    await withServer('scripts/trino.sh', ['--port', await freePort()], async (url) => {
      const open = (): Engine => new TrinoDb(lake, { url, catalog: 'lake', timeoutSeconds: 280 });
      const trino = await measure(lake, ['--trino', url, '--trino-timeout', '280'], open);
      if (JSON.stringify(trino.totals) !== JSON.stringify(embedded.totals)) throw new Error('The engines disagree.');
      const writes = trino.totals.reduce((total, each) => total + each.writes, 0);
      console.log(`Both engines count ${writes} writes. The load average is ${loadavg()[1]?.toFixed(1)}.\n`);
      row('Question', 'DuckDB', 'Trino');
      row('---', '---', '---');
      for (const [name, time] of Object.entries(trino.times)) row(name, embedded.times[name] ?? '', time);

      const nodes = await open().query<{ node: string; scanned: number; cpu: number }>(
        `SELECT node_id AS node, sum(raw_input_rows) FILTER (WHERE physical_input_bytes > 0) AS scanned, sum(split_cpu_time_ms) AS cpu
         FROM system.runtime.tasks JOIN system.runtime.queries USING (query_id) WHERE query = ? GROUP BY 1 ORDER BY 1`,
        [`${WHOLE_LAKE} -- 2`],
      );
      console.log();
      row('Node', 'Rows scanned in the last query', 'CPU');
      row('---', '---', '---');
      for (const { node, scanned, cpu } of nodes) row(node, String(scanned), `${(cpu / 1000).toFixed(1)} s`);
      if (nodes.filter(({ scanned }) => scanned > 0).length < 2) throw new Error('One node did all the work.');
    });
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}
