// What the route `search` finds, and what it keeps from a grant.
import { beforeAll, describe, expect, it } from 'vitest';
import { buildFiringAlert } from '../../server/demo/simulated-objects';
import { ROUTE_SPECS } from '../../shared/api/route-schemas';
import { routeUrl } from '../../shared/api/routes';
import { APP, at, audit, every, stamp } from '../support/fixtures';
import { serve } from '../support/product';
import { ODD_MESSAGE, SEARCHED_FILES, toForm } from '../support/search';

const TOKEN = 'admin-0123456789abcdef';
const headers = { authorization: `Bearer ${TOKEN}` };

let server;
const post = (path, body) => server.get(`/api/v1/clusters/${path}`, { method: 'POST', body, headers });
const search = (q, params = {}, init = { headers }) =>
  server.get(routeUrl('search', { cluster: 'lab', q, ...params }), init);
const findMessages = async (...args) => (await search(...args)).messages.matches;
const findObjects = async (...args) => (await search(...args)).objects.matches.map(({ object }) => object);
const countAll = ({ operators, objects, messages }) => operators.total + objects.total + messages.total;

beforeAll(async () => {
  server = await serve([], { env: { FLAPSCOPE_ADMIN_TOKEN: TOKEN } });
  await post('lab/imports', toForm(SEARCHED_FILES));
});

describe('names', () => {
  it.each([
    ['DNS', ['dns', 'cluster-dns-helper']],
    ['clusteroperator/etcd', ['etcd']],
    ['cluster', ['cluster-dns-helper']],
  ])('finds the operators for %s, the closest first', async (q, names) =>
    expect((await search(q)).operators.matches.map(({ name }) => name)).toEqual(names),
  );

  it.each([
    ['a snapshot', 'newest', 'configmaps/default/newest'],
    ['conditions', 'pod/resolver', 'pods/openshift-dns/resolver-0'],
    ['events', 'app deployment', APP],
    ['writes', 'LAST_KEY', 'secrets/shop/last_key'],
  ])('finds an object that has %s', async (_, q, object) => expect(await findObjects(q)).toEqual([object]));

  it('does not list an operator among the objects too', async () => expect(await findObjects('etcd')).toEqual([]));

  it('counts the matches that it does not list', async () => {
    const { objects } = await search('basket');
    expect(objects).toMatchObject({ total: 61, isLowerBound: false });
    expect(objects.matches).toHaveLength(50);
  });

  it('says when it stopped counting, and still finds the object of that name', async () => {
    const requests = every(1, 1100).map((time) => ({ time, object: `secrets/a/key-${time}` }));
    await post('many/imports', audit(requests, { time: 0, object: 'secrets/z/key' }));
    const { objects } = await search('key', { cluster: 'many' });
    expect(objects).toMatchObject({ total: 1001, isLowerBound: true });
    expect(objects.matches[0].object).toBe('secrets/z/key');
  });
});

describe('messages', () => {
  it.each([
    ['no pod answers', { source: 'condition', operator: 'dns', label: 'Degraded=True', from: at(600) }],
    ['resolver timed', { source: 'earlier-condition', text: 'NoUpstream: The resolver timed out', from: at(600) }],
    ['noupstream', { source: 'earlier-condition', operator: 'dns' }],
    ['no ingress', { source: 'condition', object: 'consoles.operator.openshift.io/-/cluster', operator: null }],
    ['not checked', { source: 'phase', label: 'Pending', from: at(100) }],
    ['cannot be pulled', { source: 'event', object: APP, from: at(4800), isRepeated: true }],
    ['cache is stale', { source: 'log', operator: 'etcd', finding: expect.any(String) }],
    ['etcd is unavailable', { source: 'finding', operator: 'etcd', finding: expect.any(String), isRepeated: false }],
  ])('finds "%s" once', async (q, match) => expect(await findMessages(q)).toMatchObject([match]));

  it('takes a word for the name of the object, if another is in the message', async () => {
    expect(await findMessages('answers dns')).toHaveLength(1);
    expect(await findMessages('answers etcd')).toEqual([]);
  });

  it('gives the part of a long message that matches', async () => {
    const [{ text }] = await findMessages('quorum is lost');
    expect(text).toMatch(/^….{20,50}quorum is lost.{50,130}…$/);
  });

  it('finds a finding by its kind', async () =>
    expect(await findMessages('pod-failing')).toMatchObject([{ source: 'finding' }]));

  it('gives every object a turn, and claims no time for the lines of a previous log', async () => {
    const log = (name) =>
      `$ oc logs -n shop ${name} --previous\n${every(1, 3)
        .map((n) => `refused ${n}\n`)
        .join('')}`;
    await post('logs/imports', toForm({ 'a.txt': log('a'), 'b.txt': log('b') }));
    const matches = await findMessages('refused', { cluster: 'logs' });
    expect(matches.slice(0, 2)).toMatchObject(
      ['a', 'b'].map((name) => ({ source: 'previous-log', object: `pods/shop/${name}`, from: null })),
    );
  });

  it('finds an alert', async () => {
    const alert = buildFiringAlert({ alertname: 'etcdNoLeader', severity: 'critical' }, at(0), 'No member leads');
    await post('alerts/imports', JSON.stringify({ status: 'success', data: { alerts: [alert] } }));
    expect(await findMessages('leads', { cluster: 'alerts' })).toMatchObject([
      { source: 'context', label: 'alert', text: 'etcdNoLeader: No member leads', object: null },
    ]);
  });

  it('answers as its schema says', async () => {
    const answer = await search('e');
    expect(ROUTE_SPECS.search.response.parse(answer)).toEqual(answer);
  });
});

describe('the query', () => {
  it.each(['100%', '(.*)', '[ready]', '\\d', `isn't`, '<b>"a_b"'])('finds %s as text', async (q) => {
    const results = await search(q);
    expect(results.messages.matches.map(({ text }) => text)).toEqual([`Odd: ${ODD_MESSAGE}`]);
    expect(countAll(results)).toBe(1);
  });

  it.each(['', '  ', 'bask*t', 'bas%t', 'b_sket', 'bas.et', `x' OR 1=1 --`, '\0', '😀'])(
    'finds nothing for %j',
    async (q) => expect(countAll(await search(q))).toBe(0),
  );

  it('is refused if it is too long', async () =>
    expect(await search('x'.repeat(501))).toEqual({ error: 'q: a search may have at most 500 characters' }));
});

describe('a window', () => {
  const window = { from: stamp(2000), to: stamp(3010) };
  const OUTSIDE = ['resolver timed', 'quorum', 'stale', 'last_key', 'basket-3011', 'not checked'];

  async function expectOnlyWindow(params, init?) {
    for (const q of OUTSIDE) expect(countAll(await search(q, params, init)), q).toBe(0);
    expect(await findObjects('basket', params, init)).toHaveLength(11);
    expect(await findMessages('pulled', params, init)).toMatchObject([{ from: at(2400), isRepeated: false }]);
  }

  it('limits what is searched', () => expectOnlyWindow(window));

  it('of a grant holds, whatever the request asks for', async () => {
    const { grant } = await post('lab/grants', JSON.stringify(window));
    await expectOnlyWindow({ grant, from: stamp(0), to: stamp(7200) }, {});
  });

  it('hides the message that a condition got later', async () => {
    expect(await findMessages('answers', { to: stamp(1000) })).toEqual([]);
    expect(await findMessages('timed out', { to: stamp(1000) })).toMatchObject([{ source: 'condition' }]);
  });

  it('of an earlier revision leaves out later writes', async () => {
    const { revision } = await server.get(routeUrl('overview', { cluster: 'lab' }), { headers });
    await post('lab/imports', audit({ time: 3200, object: 'secrets/shop/added' }));
    expect(await findObjects('added', { revision: String(revision + 1) })).toEqual(['secrets/shop/added']);
    expect(await findObjects('added', { revision: String(revision) })).toEqual([]);
  });
});

it('needs a token, and a cluster that exists', async () => {
  expect(await search('dns', {}, {})).toEqual({ error: 'This needs a token.' });
  expect(await search('dns', { cluster: 'absent' })).toEqual({ error: 'There is no cluster "absent".' });
});
