// One suite for both engines over a lake. Each must answer as the embedded store does for the same data.
import { once } from 'node:events';
import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { DEFAULT_SETTINGS } from '../../server/evaluate/settings';
import { importFiles } from '../../server/ingest/import-files';
import { copyToLake } from '../../server/ingest/import-to-lake';
import { DuckDbLakeEngine } from '../../server/lake/duckdb-engine';
import { clusterFolder, tableFile } from '../../server/lake/lake-layout';
import { requestCancellation } from '../../server/lake/request-cancellation';
import { TrinoLakeEngine } from '../../server/lake/trino-engine';
import { DuckDb } from '../../server/store/duckdb';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { TABLES } from '../../server/store/schema';
import { Store } from '../../server/store/store';
import { ROUTE_SPECS } from '../../shared/api/route-schemas';
import { GROUPINGS, PANELS, ROUTES, SORT_KEYS, routeUrl } from '../../shared/api/routes';
import { formatExactTerm } from '../../shared/lib/name-filter';
import { ALL_TIME, MINUTE, SECOND, toRfc3339 } from '../../shared/lib/time';
import { listWarnings, toInputFiles } from '../support/judge';
import { describeWith, flapscope, folder, serve, start } from '../support/product';
import { expectOneCapturePerImport, expectReleasedReports, unpackReleasedData } from '../support/released';
import { CONTESTED, HOSTILE, OPERATOR, SAVES, START, createLog } from './data';

const POLLING = { timeout: 100_000, interval: 250 };
/** Begins and ends inside a minute, so that it needs both `rates` and `writes`. */
const WINDOW = { from: START + 30 * SECOND, to: START + 200 * SECOND };
const ALL = { heartbeats: true };
/** Together they use every field of a `CandidateFilter`, and each one selects some objects but not all. */
const CANDIDATE_FILTERS = [
  { minWrites: 4, verbs: ['update', 'patch'], severalWriters: true },
  { minWrites: 4, subresources: ['status'] },
  { minWrites: 2, codes: { min: 409, max: 409 } },
  {
    minWrites: 2,
    codes: [
      { min: 403, max: 403 },
      { min: 409, max: 409 },
    ],
    includesUnnamed: true,
  },
  { minWrites: 4, exceptResources: ['secrets'] },
  { minWrites: 4, withBody: true },
  { minWrites: 4, minRepeatedVersions: 3 },
  { minWrites: 4, withBody: true, mayRepeatState: true },
];
const sortRows = async (rows) => (await rows).map((row) => JSON.stringify(row)).toSorted();

const QUERIES = {
  listClusters: (store) => store.listClusters(),
  findCluster: async (store) => [
    await store.findCluster('One'),
    await store.findCluster('renamed'),
    await store.findCluster('one'),
  ],
  listInputs: (store) => store.listInputs('One'),
  listCaptures: async (store) => Object.values(await store.listCaptures(await store.findCluster('One'))),
  narrowTo: (store) =>
    store
      .narrowTo({ revision: 1, excluded: [{ batch: 9 }, { batch: null, name: HOSTILE }] })
      .countWritesPerWriter('One', WINDOW, ALL),
  listHoursOutsideScope: (store) => store.narrowTo({ revision: 0 }).listHoursOutsideScope('One'),
  countWritesPerResource: (store) => store.countWritesPerResource('One', WINDOW),
  listFacts: (store) => store.listFacts('One', 0, 1),
  listFieldTexts: async (store) => {
    const all = await sortRows(store.listFieldTexts('One', [CONTESTED, HOSTILE]));
    return [...all, ...(await sortRows(store.listFieldTexts('One', [CONTESTED, HOSTILE], [all[0].leaf, 'unknown'])))];
  },
  listCachedResults: (store) => sortRows(store.listCachedResults('One')),
  listCachedSummaries: (store) => sortRows(store.listCachedSummaries()),
  contentChecksum: (store) => store.contentChecksum('One'),
  countWritesPerHour: (store) => store.countWritesPerHour('One'),
  listWrittenResources: (store) => store.listWrittenResources('One', ALL_TIME, MINUTE),
  countChangesPerMinute: (store) => store.countChangesPerMinute('One', ALL_TIME),
  findCandidateObjects: async (store) => {
    const rows = [await store.findCandidateObjects('One', ALL_TIME, CANDIDATE_FILTERS)];
    for (const filter of CANDIDATE_FILTERS) rows.push(await store.findCandidateObjects('One', ALL_TIME, [filter]));
    return rows;
  },
  findWrittenObjects: async (store) => [
    ...(await store.findWrittenObjects('One', WINDOW, ['DNS', 's'], 3)),
    ...(await store.findWrittenObjects('One', ALL_TIME, [HOSTILE, '%'], 3)),
  ],
  listObjectWrites: (store) => store.listObjectWrites('One', [CONTESTED, OPERATOR, HOSTILE], WINDOW, 20),
  listObjectWritesAt: async (store) => {
    const writes = await store.listObjectWrites('One', [CONTESTED], ALL_TIME);
    return store.listObjectWritesAt('One', CONTESTED, [writes[0].at, writes.at(-1).at]);
  },
  countObjectWritesPerInterval: (store) => store.countObjectWritesPerInterval('One', CONTESTED, WINDOW, MINUTE),
  listPrecedingWrites: (store) =>
    store.listPrecedingWrites('One', {
      times: [START, WINDOW.to],
      lookback: WINDOW.to - WINDOW.from,
      limit: 3,
      objects: [OPERATOR],
      namespaces: ['openshift-dns', HOSTILE],
    }),
  searchClusters: async (store) => [
    ...(await sortRows(store.searchClusters(HOSTILE))),
    ...(await store.searchClusters('nowhere', ['One'])),
  ],
  groupMessages: async (store) => [
    ...(await store.groupMessages(HOSTILE.toUpperCase(), ['One', '007'], 5)),
    ...(await store.groupMessages('e', ['One'], 2)),
  ],
  countWriterBuckets: (store) => store.countWriterBuckets('One', CONTESTED, WINDOW, MINUTE),
  countWritesPerObject: (store) =>
    sortRows(store.countWritesPerObject('One', WINDOW, [CONTESTED, 'secrets/openshift-dns/keys'])),
  countWritesPerWriter: async (store) => [
    ...(await store.countWritesPerWriter('One', WINDOW, ALL)),
    ...(await store.countWritesPerWriter('One', ALL_TIME, { namespace: 'openshift-*', resource: '-secrets' })),
    ...(await store.countWritesPerWriter('One', ALL_TIME, { code: '4*', verb: 'update' })),
  ],
  countWritesPerBucket: async (store) => [
    ...(await sortRows(store.countWritesPerBucket('One', WINDOW, ALL, MINUTE))),
    ...(await sortRows(store.countWritesPerBucket('One', WINDOW, {}, 10 * SECOND))),
    ...(await sortRows(store.countWritesPerBucket('One', ALL_TIME, {}, MINUTE))),
  ],
  groupWrites: async (store) => {
    const rows = [];
    for (const [index, by] of GROUPINGS.entries())
      rows.push(...(await store.groupWrites('One', WINDOW, ALL, by, SORT_KEYS[index % SORT_KEYS.length], 3)));
    return rows;
  },
};

const cluster = 'One';
const PAGES = {
  clusters: [routeUrl('clusters')],
  report: ['json', 'markdown', 'junit'].map((format) =>
    routeUrl('report', { cluster, format, from: format === 'json' ? undefined : toRfc3339(WINDOW.from) }),
  ),
  overview: [routeUrl('overview', { cluster })],
  briefOverview: [routeUrl('briefOverview', { cluster })],
  // Its paths are added once the findings are known.
  finding: [],
  trackedIncident: [routeUrl('trackedIncident', { cluster, id: 'absent' })],
  rates: [routeUrl('rates', { cluster, heartbeats: 'true' })],
  countedWrites: [routeUrl('countedWrites', { cluster })],
  writes: [routeUrl('writes', { cluster, by: 'user', user: `*o'brien*` })],
  operator: [routeUrl('operator', { cluster, name: 'dns' })],
  object: [routeUrl('object', { cluster, key: CONTESTED })],
  search: ['DNS', HOSTILE].map((q) => routeUrl('search', { cluster, q })),
  captures: [routeUrl('captures', { cluster })],
  knownIssues: [routeUrl('knownIssues')],
  knownIssuesFile: [routeUrl('knownIssuesFile')],
  compare: [routeUrl('compare', { before: '007', after: cluster })],
  fleet: [routeUrl('fleet', { base: 'job=a', sample: 'job=b' })],
  fleetFinding: [routeUrl('fleetFinding', { kind: 'write-fight', object: CONTESTED, base: 'job=a', sample: 'job=b' })],
  fleetSearch: [
    routeUrl('fleetSearch', { q: HOSTILE.toUpperCase() }),
    routeUrl('fleetSearch', { q: 'l', labels: 'job=a' }),
  ],
  embed: PANELS.map((panel) => routeUrl('embed', { cluster, panel: `${panel}.svg` })),
  embedFleet: ['/embed/fleet.svg'],
  embedFleetFinding: [`/embed/fleet/finding.svg?kind=write-fight&object=${encodeURIComponent(CONTESTED)}`],
};

// Characters that mean something in SQL, in a URL and in a file pattern.
const lake = join(folder(), `it's a [lake] 100%`);
const expected = {};
let reference;

async function fetchText(server, path) {
  const response = await fetch(server.url + path);
  return { status: response.status, text: (await response.text()).replaceAll(server.url, '') };
}

async function importLog(into, name, rounds, ...flags) {
  const { code, stderr } = await flapscope(['import', '-', '--cluster', name, '--lake', into, ...flags], {
    input: createLog(rounds),
  });
  expect(code, stderr).toBe(0);
}

function copyLake() {
  const copy = folder();
  cpSync(lake, copy, { recursive: true });
  return copy;
}

beforeAll(async () => {
  const data = folder();
  const store = await EmbeddedStore.open(data);
  await importFiles(store, 'One', toInputFiles({ [HOSTILE]: createLog(15), [`${HOSTILE} saves`]: SAVES }), {
    labels: { job: 'b' },
  });
  // A name that an engine might take for a number.
  await importFiles(store, '007', toInputFiles(createLog(1, 2)), { labels: { job: 'a' } });
  await store.updateCluster('007', (record) => ({ ...record, names: [...record.names, 'renamed'] }));
  await copyToLake(store, lake, DEFAULT_SETTINGS, false, () => {});
  for (const [name, query] of Object.entries(QUERIES)) expected[name] = await query(store);
  await store.close();
  reference = await serve(['--data', data]);
  const [{ id }] = (await reference.get(routeUrl('report', { cluster }))).findings;
  PAGES.finding.push(routeUrl('finding', { cluster, id }));
});

it('leaves no query and no page out of the suite', () => {
  const others = ['constructor', 'close', 'saveCachedResults', 'query', 'source'];
  const queries = Object.getOwnPropertyNames(Store.prototype).filter((name) => !others.includes(name));
  expect(Object.keys(QUERIES).toSorted()).toEqual(queries.toSorted());
  const pages = Object.entries(ROUTES).filter(
    ([name, { method }]) => method === 'get' && ROUTE_SPECS[name].right === 'read',
  );
  expect([...Object.keys(PAGES), 'metrics'].toSorted()).toEqual(pages.map(([name]) => name).toSorted());
});

it('has candidate filters that each tell the objects apart', () => {
  const [all, ...perFilter] = expected.findCandidateObjects.map((rows) => rows.length);
  expect([all, perFilter]).toEqual([3, [1, 1, 1, 1, 2, 2, 1, 1]]);
});

function storeSuite(open, flags) {
  const serveLake = (path) => serve(['--lake', path, ...flags()]);
  let engine, store, server;
  beforeAll(async () => {
    engine = open(lake);
    store = new Store(engine);
    server = await serveLake(lake);
  });
  afterAll(() => Promise.all([store?.close(), server?.stop()]));

  it('lists the clusters', async () => {
    const [listed, records] = await Promise.all([server.get('/api/v1/clusters'), store.listClusters()]);
    expect(listed.map(({ name }) => name)).toEqual(['007', 'One']);
    expect(records.map(({ name }) => name)).toEqual(['007', 'One']);
  });

  it.each(Object.keys(QUERIES))('answers the query %s', async (name) => {
    expect(expected[name].length).toBeGreaterThan(0);
    expect(await QUERIES[name](store)).toEqual(expected[name]);
  });

  it.each(Object.keys(PAGES))('answers the route %s', async (name) => {
    for (const path of PAGES[name])
      expect(await fetchText(server, path), path).toEqual({ ...(await fetchText(reference, path)), status: 200 });
  });

  it('opens the lakes of the first release whole, also once a cluster has been added in the new layout', async () => {
    const root = unpackReleasedData();
    const released = await serveLake(join(root, 'lake'));
    await expectReleasedReports(released, root);
    await released.stop();
    const path = join(unpackReleasedData('format-1-imports'), 'lake');
    await flapscope(['import', '-', '--cluster', 'new', '--lake', path], { input: createLog(15) });
    const mixed = await serveLake(path);
    await expectOneCapturePerImport(mixed);
    expect((await mixed.get('/api/v1/fleet')).runs).toHaveLength(4);
    expect((await mixed.get('/api/v1/clusters/new/report')).writes).toBe(75);
    await mixed.stop();
  });

  it('reports the fight and the flapping', async () => {
    const report = await server.get(PAGES.report[0]);
    expect(report.writes).toBe(75);
    expect(listWarnings(report)).toEqual(
      expect.arrayContaining([`write-fight ${CONTESTED}`, 'flapping clusteroperator/dns']),
    );
    expect(report.findings.flatMap(({ actors }) => actors)).toContain(HOSTILE);
    expect((await fetchText(server, '/metrics')).status).toBe(200);
  });

  it('keeps microseconds, in values and in bounds', async () => {
    const at = START + 221_001;
    const times = async (from, to) =>
      (await store.listObjectWrites('One', [CONTESTED], { from, to })).map((write) => write.at);
    expect(await times(START, at)).toEqual([START, at]);
    expect(await times(START + 1, at - 1)).toEqual([]);
  });

  it('takes hostile text as a value', async () => {
    const values = [HOSTILE, `''`, `' OR '1'='1`, '\\', '\\u0041 %41', 'a\r\n\t\0b', '/*', '', -1, 2 ** 53 - 1, true];
    const [row] = await engine.query(`SELECT ${values.map((_, index) => `? AS v${index}`).join(', ')}`, values, 'One');
    expect(Object.values(row)).toEqual(values);

    const users = async (user) =>
      (await store.countWritesPerWriter('One', ALL_TIME, { user })).map((writer) => writer.user);
    expect(await users('*100%_!*')).toEqual([HOSTILE]);
    expect(await users(formatExactTerm(HOSTILE))).toEqual([HOSTILE]);
    expect(await users(`*100%* ${formatExactTerm(HOSTILE, true)}`)).toEqual([]);
    expect(await users(`=o'brien =* =% ${formatExactTerm(HOSTILE.toUpperCase())}`)).toEqual([]);
    expect(await users(`1%0,o_brien*,'or'1'='1`)).toEqual([]);
    for (const name of [HOSTILE, '*', 'One/../cluster=007', 'x'.repeat(300)])
      expect((await fetchText(server, routeUrl('report', { cluster: name }))).status, name).toBe(404);
  });

  it('refuses every change', async () => {
    const changes = Object.entries(ROUTES).filter(([name, { method }]) => method !== 'get' && name !== 'grant');
    for (const [name, { method }] of [...changes, ['backup', ROUTES.backup]]) {
      const body = name === 'addKnownIssue' ? '{"kind":"degraded","subject":"*","bug":"A-1"}' : '{"time":null}';
      const response = await fetch(
        server.url + routeUrl(name, { cluster, id: ROUTES[name].path.includes(':id') ? 'x' : undefined }),
        {
          method: method.toUpperCase(),
          ...(method === 'get' ? {} : { headers: { 'Content-Type': 'application/json' }, body }),
        },
      );
      expect([response.status, (await response.json()).error], name).toEqual([
        405,
        expect.stringMatching(/only reads/),
      ]);
    }
    expect(await server.get('/api/v1/server')).toMatchObject({ readOnly: true });
  });

  it("reads only a cluster's own partition for its page, and names a damaged file", async () => {
    const damaged = copyLake();
    for (const table of TABLES)
      writeFileSync(tableFile(clusterFolder(damaged, '007'), table), 'this is no Parquet file');
    const lakeServer = await serveLake(damaged);
    for (const path of [PAGES.overview, PAGES.rates, PAGES.writes, PAGES.operator, PAGES.object].flat())
      expect(await fetchText(lakeServer, path), path).toEqual(await fetchText(reference, path));
    expect(await fetchText(lakeServer, '/api/v1/fleet')).toEqual({
      status: 502,
      text: expect.stringContaining('cluster=007'),
    });
    await lakeServer.stop();
  });

  it('sees clusters come, be replaced and go, without a restart', async () => {
    const changing = folder();
    const lakeServer = await serveLake(changing);
    const names = async () => (await lakeServer.get('/api/v1/clusters')).map(({ name }) => name);
    const report = (name) => lakeServer.get(routeUrl('report', { cluster: name }));
    const kinds = async () => (await lakeServer.get('/api/v1/fleet')).findings.map(({ kind }) => kind);
    expect(await names()).toEqual([]);
    await importLog(changing, 'a', 1);
    expect(await names()).toEqual(['a']);
    await importLog(changing, 'b', 2);
    expect((await report('b')).writes).toBe(10);
    expect(await kinds()).not.toContain('write-fight');

    await importLog(changing, 'b', 15, '--replace');
    expect((await report('b')).writes).toBe(75);
    expect(await kinds()).toContain('write-fight');

    renameSync(clusterFolder(changing, 'a'), join(changing, '_staging', 'a'));
    expect(await names()).toEqual(['b']);
    expect((await report('a')).error).toMatch(/no cluster "a"/);
    await lakeServer.stop();
  });
}

/** The SQL of docs/lake.md that comes after this comment. */
const readExample = (name) => new RegExp(`-- ${name}\n([^\`]+);\n\`\`\``).exec(readFileSync('docs/lake.md', 'utf8'))[1];

describe('a lake on DuckDB', () => {
  storeSuite(
    (path) => new DuckDbLakeEngine(path),
    () => [],
  );

  it('opens only the tables that a query uses, and takes no text in it for a table', async () => {
    const damaged = copyLake();
    for (const table of TABLES.filter((name) => name !== 'writes'))
      writeFileSync(tableFile(clusterFolder(damaged, 'One'), table), 'this is no Parquet file');
    const engine = new DuckDbLakeEngine(damaged);
    const rows = await engine.query(`SELECT 'FROM facts' AS text, count(*) AS n FROM writes`, [], 'One');
    expect(rows).toEqual([{ text: 'FROM facts', n: 75 }]);
    await engine.close();
  });

  it("runs the manual's example", async () => {
    const db = new DuckDb(':memory:');
    expect(await db.query(readExample('DuckDB').replace('/mnt/lake', copyLake()))).toEqual([
      { manager: 'dns', runs: 2, conflicts: 6 },
    ]);
    await db.close();
  });
});

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => String(server.address().port));
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

describeWith(['trino-server'], 'a lake on a two-node Trino', () => {
  let trino, ports, url;
  const open = (path, options = {}) =>
    new TrinoLakeEngine(path, { url, catalog: 'lake', timeoutSeconds: 100, ...options });
  beforeAll(async () => {
    ports = await freePorts(2);
    url = `http://127.0.0.1:${ports[0]}`;
    const plain = `connector.name=hive\nhive.metastore=file\nhive.metastore.catalog.dir=file://${folder()}\nhive.security=allow-all`;
    const work = folder({
      'coordinator/etc/catalog/plain.properties': plain,
      'worker/etc/catalog/plain.properties': plain,
    });
    trino = start('scripts/trino.sh', ['--port', ports[0], '--worker-port', ports[1], '--work', work]);
    await Promise.race([once(trino.child.stdout, 'data'), trino.ended]);
    expect(trino.output.stdout, trino.output.stderr).toContain(`ready at ${url}`);
  });
  afterAll(() => trino?.stop());

  storeSuite(open, () => ['--trino', url]);

  it("runs the manual's example", async () => {
    const engine = open(lake);
    expect(await engine.query(readExample('Trino').replace(/flapscope_\w+/, engine.schema))).toEqual([
      { manager: 'dns', runs: 2, conflicts: 6 },
    ]);
  });

  it('gives whole answers to four replicas that meet a new lake at once', async () => {
    const fresh = copyLake();
    const count = 'SELECT count(*) AS n FROM "files$partitions"';
    const answers = await Promise.all([1, 2, 3, 4].map(() => open(fresh).query(count)));
    expect(answers.flat()).toEqual(Array.from({ length: 4 }, () => ({ n: 2 * TABLES.length })));
  });

  it('replaces a view that the first release created', async () => {
    const fresh = copyLake();
    await open(fresh).query(
      `CREATE OR REPLACE VIEW fields AS SELECT cluster, object, leaf, name, value FROM files WHERE part = 'fields'`,
    );
    expect(await open(fresh).query('SELECT count(batch) AS n FROM fields')).toEqual([{ n: 0 }]);
  });

  it('has given work to both nodes', async () => {
    const nodes = await open(lake).query(
      'SELECT DISTINCT node_id FROM system.runtime.tasks WHERE physical_input_bytes > 0 ORDER BY 1',
    );
    expect(nodes).toEqual([{ node_id: 'coordinator' }, { node_id: 'worker' }]);
  });

  it('is not started twice on one port', async () => {
    const { code, stderr } = await start('scripts/trino.sh', ['--port', ports[0]]).ended;
    expect([code, stderr]).toEqual([2, expect.stringContaining(`port ${ports[0]} is taken`)]);
  });

  it('reads one cluster without telling the metastore of any, and the same from a catalog that must be told', async () => {
    const count = 'SELECT count(*) AS n FROM writes WHERE cluster = ?';
    const fresh = copyLake();
    const answer = await open(fresh).query(count, ['One'], 'One');
    const schemas = await open(lake).query('SHOW SCHEMAS');
    expect(schemas).not.toContainEqual({ Schema: open(fresh).schema });
    expect(answer[0].n).toBeGreaterThan(0);
    expect(await open(fresh, { catalog: 'plain' }).query(count, ['One'], 'One')).toEqual(answer);
  });

  it('names a catalog that Trino lacks', async () => {
    await expect(new Store(open(lake, { catalog: 'other' })).listClusters()).rejects.toThrow(/Trino could not.*other/);
  });

  describe('that is slow', () => {
    let slow, admin, server;
    const runSql = (sql, values = []) => admin.query(sql, values, 'One');
    const objectPath = (marker) => routeUrl('object', { cluster, key: marker });
    const listStates = async (marker) => {
      const rows = await runSql(
        `SELECT coalesce(error_code, state) AS state FROM system.runtime.queries WHERE query LIKE ? AND query NOT LIKE '%runtime%'`,
        [`%FROM writes%${marker}%`],
      );
      return rows.map(({ state }) => state);
    };
    beforeAll(async () => {
      admin = open((slow = copyLake()));
      const endless = ['a', 'b', 'c'].map((name) => `UNNEST(sequence(1, 10000)) AS ${name} (n)`).join(', ');
      await runSql(
        `CREATE OR REPLACE VIEW writes AS SELECT *, CAST(NULL AS BIGINT) AS replaced_in FROM files WHERE part = 'writes' AND ts > (SELECT max(a.n * b.n % c.n) FROM ${endless})`,
      );
      server = await serve(['--lake', slow, '--trino', url]);
    });

    it('cancels both queries of a request that is aborted', async () => {
      const caller = new AbortController();
      const request = fetch(server.url + routeUrl('writes', { cluster, user: 'aborted' }), { signal: caller.signal });
      await expect.poll(() => listStates('aborted'), POLLING).toEqual(['RUNNING', 'RUNNING']);
      caller.abort();
      await expect(request).rejects.toThrow(/abort/);
      await expect.poll(() => listStates('aborted'), POLLING).toEqual(['USER_CANCELED', 'USER_CANCELED']);
    });

    it('cancels a query that is aborted while it is being sent', async () => {
      const caller = new AbortController();
      const listen = caller.signal.addEventListener.bind(caller.signal);
      caller.signal.addEventListener = (...args) => {
        listen(...args);
        queueMicrotask(() => caller.abort());
      };
      const query = requestCancellation.run(caller.signal, () =>
        new Store(admin).listObjectWrites('One', ['early'], ALL_TIME),
      );
      await expect(query).rejects.toThrow(/abort/);
      // If the cancellation interrupts its planning, Trino records the query's end as an internal error.
      await expect
        .poll(() => listStates('early'), POLLING)
        .toEqual([expect.toBeOneOf(['USER_CANCELED', 'GENERIC_INTERNAL_ERROR'])]);
    });

    it('cancels a query when its time is up', async () => {
      // Shortened only once the tables are known, which on a busy machine takes longer.
      const options = { url, catalog: 'lake', timeoutSeconds: 100 };
      const store = new Store(new TrinoLakeEngine(slow, options));
      await store.findCluster('One');
      options.timeoutSeconds = 1;
      await expect(store.listObjectWrites('One', ['overdue'], ALL_TIME)).rejects.toThrow(/within 1 s/);
      await expect.poll(() => listStates('overdue'), POLLING).toEqual(['USER_CANCELED']);
    });

    it('says on the page that the time is up', async () => {
      const impatient = await serve(['--lake', slow, '--trino', url, '--trino-timeout', '1']);
      expect(await fetchText(impatient, objectPath(CONTESTED))).toEqual({
        status: 504,
        text: expect.stringContaining('Trino did not answer within 1 s'),
      });
      await impatient.stop();
    });

    it('makes its tables again when Trino has lost them', async () => {
      await runSql('DROP VIEW writes');
      await runSql('DROP TABLE files');
      expect(await fetchText(server, objectPath(CONTESTED))).toEqual(await fetchText(reference, objectPath(CONTESTED)));
    });
  });

  it('stops both nodes on a signal, and a page then says that Trino is down', async () => {
    const server = await serve(['--lake', lake, '--trino', url.replace('//', '//someone:secret@')]);
    expect((await trino.stop()).code).toBe(0);
    for (const port of ports) await expect(fetch(`http://127.0.0.1:${port}/v1/info`)).rejects.toThrow(/fetch failed/);
    for (const path of ['/api/v1/fleet', ...PAGES.overview])
      expect(await fetchText(server, path)).toEqual({
        status: 503,
        text: expect.stringContaining(`Trino at ${url} cannot be reached`),
      });
    expect((await server.stop()).stderr).not.toContain('secret');
  });
});
