// Who may do what, tried on every route of the OpenAPI document.
import { beforeAll, describe, expect, it } from 'vitest';
import { auditLog, clusterOperator, serviceAccount } from '../../server/demo/simulation';
import { HOUR, MINUTE, SECOND, parseTime, toRfc3339 } from '../../shared/lib/time';
import { buildWritesLog, eventList, eventually } from '../support/live';
import { folder, serve } from '../support/product';

const TOKENS = { read: 'read-0123456789abcdef', ingest: 'ingest-0123456789abcdef', admin: 'admin:0123456789abcdef' };
const env = {
  FLAPSCOPE_READ_TOKEN: `older-0123456789abcdef,${TOKENS.read}`,
  FLAPSCOPE_INGEST_TOKEN: TOKENS.ingest,
  FLAPSCOPE_ADMIN_TOKEN: TOKENS.admin,
  FLAPSCOPE_LOG_LEVEL: 'debug',
};
const bearer = (token) => ({ authorization: `Bearer ${token}` });
const basic = (token) => ({ authorization: `Basic ${btoa(`anyone:${token}`)}` });

// Written out here, so that a change of the route table cannot open a route unnoticed.
const ROUTES_BY_RIGHT = {
  none: ['health', 'liveness', 'openApi', 'server'],
  grant: [
    'report',
    'overview',
    'briefOverview',
    'finding',
    'rates',
    'writes',
    'countedWrites',
    'operator',
    'object',
    'search',
    'embed',
  ],
  read: [
    'metrics',
    'clusters',
    'trackedIncident',
    'captures',
    'compare',
    'fleet',
    'fleetSearch',
    'fleetFinding',
    'embedFleet',
    'embedFleetFinding',
    'pin',
    'grant',
    'knownIssues',
    'knownIssuesFile',
  ],
  ingest: ['import', 'importState', 'cancelImport', 'audit', 'demo'],
  admin: [
    'unpin',
    'setCaptureTime',
    'removeCapture',
    'update',
    'delete',
    'backup',
    'restore',
    'addKnownIssue',
    'removeKnownIssue',
  ],
};

const START = parseTime('2025-03-04T10:00:00Z');
const WINDOW = { from: toRfc3339(START + HOUR), to: toRfc3339(START + HOUR + 20 * MINUTE) };
const TEXT_OUTSIDE_WINDOW = /.{0,80}\b(?:earlier|later)(?:Reason| message|-| left| right|")/;
const OPERATOR = 'clusteroperators.config.openshift.io/-/dns';
const OBJECT = 'configmaps/lab/shared';

/** Three periods, an hour apart. Every writer, reason and message contains the name of its period. */
function buildAuditLog() {
  const period = (name, index) =>
    Array.from({ length: 40 }, (_, step) => {
      const at = START + index * HOUR + MINUTE + step * 10 * SECOND;
      const conditions = { Available: [step % 2 ? 'True' : 'False', at, `${name}Reason`, `${name} message`] };
      const operator = clusterOperator('dns', { version: `${name}-version`, since: START, conditions });
      const side = step % 2 ? 'left' : 'right';
      return [
        { at, by: serviceAccount('lab', name), object: OPERATOR, subresource: 'status', body: operator },
        {
          at,
          by: serviceAccount('lab', `${name}-${side}`),
          object: OBJECT,
          body: { data: { [name]: `${name} ${side}` } },
        },
      ];
    }).flat();
  return auditLog(['earlier', 'granted', 'later'].flatMap(period));
}

let server, routes, grantedFinding;
const args = ['--data', folder()];
const secrets = [];
const post = (path, body, headers = bearer(TOKENS.admin)) =>
  server.get(`/api/v1/clusters/${path}`, { method: 'POST', body, headers });

async function createGrant(cluster, overrides = {}) {
  const { grant } = await post(`${cluster}/grants`, JSON.stringify({ ...WINDOW, ...overrides }));
  secrets.push(grant.split('.')[1]);
  return grant;
}

beforeAll(async () => {
  server = await serve(args, { env });
  for (const cluster of ['lab', 'other']) await post(`${cluster}/imports`, buildAuditLog());
  const { findings } = await server.get(`/api/v1/clusters/lab/report?${new URLSearchParams(WINDOW)}`, {
    headers: bearer(TOKENS.read),
  });
  grantedFinding = findings.find(({ object }) => object === OPERATOR).id;
  const { paths } = await server.get('/api/v1/openapi.json');
  routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId }]) => ({
      path,
      method: method.toUpperCase(),
      name: operationId,
    })),
  );
});

/** Returns each route's status. The request to delete names a missing cluster, so that an admin deletes nothing. */
async function callEveryRoute(headers = {}, grant?) {
  const query = new URLSearchParams({
    key: OBJECT,
    kind: 'write-fight',
    object: OBJECT,
    before: 'lab',
    after: 'lab',
    ...(grant && { grant }),
  });
  const statuses = {};
  for (const { path, method, name } of routes) {
    const values = {
      cluster: name === 'delete' && !grant ? 'absent' : 'lab',
      name: 'dns',
      panel: 'summary.svg',
      id: name === 'finding' ? grantedFinding : 'absent',
    };
    const url = `${server.url}${path.replace(/\{(\w+)\}/g, (_, key) => values[key] ?? 'absent')}?${query}`;
    const response = await fetch(url, { method, headers, body: method === 'GET' ? undefined : '{}' });
    await response.arrayBuffer();
    expect(response.status, name).toBeLessThan(500);
    if (method === 'GET' && response.status !== 401 && response.status !== 403) expect(response.status, name).toBe(200);
    statuses[name] = [401, 403].includes(response.status) ? response.status : 'allowed';
  }
  return statuses;
}

const allowOnly = (rights, refusal) =>
  Object.fromEntries(
    Object.entries(ROUTES_BY_RIGHT).flatMap(([right, names]) =>
      names.map((name) => [name, right === 'none' || rights.includes(right) ? 'allowed' : refusal]),
    ),
  );

describe('every route', () => {
  it.each([
    ['no token', {}, allowOnly([], 401)],
    ['a wrong token', bearer(`${TOKENS.admin}0`), allowOnly([], 401)],
    ['an empty token', basic(''), allowOnly([], 401)],
    ['a proxy header that nobody asked for', { 'x-forwarded-user': 'admin' }, allowOnly([], 401)],
    ['the read token', bearer(TOKENS.read), allowOnly(['grant', 'read'], 403)],
    ['a second read token', bearer('older-0123456789abcdef'), allowOnly(['grant', 'read'], 403)],
    ['the ingest token', bearer(TOKENS.ingest), allowOnly(['ingest'], 403)],
    ['the admin token', bearer(TOKENS.admin), allowOnly(Object.keys(ROUTES_BY_RIGHT))],
    ['a token as a Basic password', basic(TOKENS.read), allowOnly(['grant', 'read'], 403)],
  ])('with %s', async (_, headers, expected) => expect(await callEveryRoute(headers)).toEqual(expected));

  it('with a grant', async () =>
    expect(await callEveryRoute({}, await createGrant('lab'))).toEqual(allowOnly(['grant'], 403)));

  it("with another cluster's grant", async () =>
    expect(await callEveryRoute({}, await createGrant('other'))).toEqual(allowOnly([], 403)));

  it('with an expired grant', async () => {
    const grant = await createGrant('lab', { expiresIn: '1ms' });
    await eventually(() => server.get(`/api/v1/clusters/lab/report?grant=${grant}`)).toEqual({
      error: expect.stringContaining('expired'),
    });
    expect(await callEveryRoute({}, grant)).toEqual(allowOnly([], 401));
  });

  it('with an altered grant', async () => {
    const [claims, signature] = (await createGrant('lab')).split('.');
    const wider = Buffer.from(JSON.stringify({ ...JSON.parse(Buffer.from(claims, 'base64url')), from: 0 }));
    for (const grant of [`${wider.toString('base64url')}.${signature}`, `${claims}.${signature.slice(1)}`, claims])
      expect(await callEveryRoute({}, grant)).toEqual(allowOnly([], 401));
  });
});

describe('a grant', () => {
  const views = [
    'report?format=json',
    'report?format=text',
    'report?format=markdown',
    'report?format=junit',
    'overview?',
    'overview/brief?',
    'rates?',
    'counted-writes?',
  ]
    .concat('writes?', 'operators/dns?', `object?key=${OBJECT}`)
    .map((view) => `/api/v1/clusters/lab/${view}`)
    .concat(
      ['summary', 'conditions', 'versions', 'writes'].map((panel) => `/embed/clusters/lab/${panel}.svg?`),
      '/clusters/lab?',
    );

  it.each(views)('shows nothing outside its window at %s', async (view) => {
    const grant = await createGrant('lab');
    for (const window of ['', 'from=2025-01-01T00:00:00Z&to=2026-01-01T00:00:00Z', 'last=30d']) {
      const response = await fetch(`${server.url}${view}&${window}&grant=${grant}`);
      expect(response.status).toBe(200);
      expect((await response.text()).match(TEXT_OUTSIDE_WINDOW)?.[0]).toBeUndefined();
    }
  });

  it('shows nothing later of a fight or a status that outlasts its window', async () => {
    const requests = Array.from({ length: 120 }, (_, step) => {
      const at = START + HOUR + step * MINUTE;
      const [name, side] = [step <= 20 ? 'granted' : 'later', step % 2 ? 'left' : 'right'];
      const conditions = { Available: ['False', START + HOUR, `${name}Reason`, `${name} message`] };
      const body = clusterOperator('dns', { version: '1', since: START, conditions });
      return [
        { at, by: serviceAccount('lab', 'dns'), object: OPERATOR, subresource: 'status', body },
        { at, by: serviceAccount('lab', side), object: OBJECT, body: { data: { key: `${name} ${side}` } } },
      ];
    });
    await post('lasting/imports', auditLog(requests.flat()));
    const grant = await createGrant('lasting');
    for (const view of views) {
      const text = await (await fetch(`${server.url}${view.replace('/lab', '/lasting')}&grant=${grant}`)).text();
      expect.soft(text.match(TEXT_OUTSIDE_WINDOW)?.[0], view).toBeUndefined();
    }
  });

  it('shows what is inside, and refuses a window that lies outside', async () => {
    const report = `/api/v1/clusters/lab/report?grant=${await createGrant('lab')}`;
    expect(await server.get(report)).toMatchObject({ writes: 80, operators: [{ version: 'granted-version' }] });
    expect((await fetch(`${server.url}${report}&from=${toRfc3339(START + 2 * HOUR)}`)).status).toBe(403);
  });

  it('needs a window and lasts at most 90 days', async () => {
    expect(await post('lab/grants', '{}')).toEqual({ error: expect.stringContaining('"from" and "to"') });
    expect(await post('lab/grants', JSON.stringify({ ...WINDOW, expiresIn: '91d' }))).toEqual({
      error: expect.stringContaining('90 days'),
    });
  });

  it('follows a rename, and does not open a later cluster of the same name', async () => {
    const [grant, headers] = [await createGrant('other'), bearer(TOKENS.admin)];
    const status = async (name) => (await fetch(`${server.url}/api/v1/clusters/${name}/report?grant=${grant}`)).status;
    await server.get('/api/v1/clusters/other', { method: 'PATCH', headers, body: '{"name":"renamed"}' });
    expect([await status('other'), await status('renamed')]).toEqual([200, 200]);
    await server.get('/api/v1/clusters/renamed', { method: 'DELETE', headers });
    await post('other/imports', buildAuditLog());
    expect(await status('other')).toBe(403);
  });
});

it('tells a link preview nothing without a right', async () => {
  const page = async (headers) => (await fetch(`${server.url}/clusters/lab`, { headers })).text();
  expect(await page(bearer(TOKENS.read))).toContain('og:description');
  expect(await page({})).not.toContain('og:description');
});

it('keeps credentials out of its log and its backup, and grants across a restart', async () => {
  const grant = await createGrant('lab');
  expect(await post('live/audit', eventList(buildWritesLog('a', 1)), basic(TOKENS.admin))).toEqual({ records: 1 });
  const backup = await (await fetch(`${server.url}/api/v1/backup`, { headers: bearer(TOKENS.admin) })).text();
  const { stdout, stderr } = await server.stop();
  for (const secret of ['0123456789abcdef', basic(TOKENS.admin).authorization.slice(6), ...secrets])
    expect((stdout + stderr + backup).includes(secret)).toBe(false);
  const entries = stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(entries).toContainEqual(expect.objectContaining({ level: 'info', path: '/api/v1/backup', status: 401 }));
  server = await serve(args, { env });
  expect(await server.get(`/api/v1/clusters/lab/report?grant=${grant}`)).toMatchObject({ writes: 80 });
});
