// Known issues in a store: where they count, who learns of them, and what becomes of them in backups and lakes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { importFiles } from '../../server/ingest/import-files';
import { EmbeddedStore } from '../../server/store/embedded-store';
import { addStoredIssue, listStoredIssues } from '../../server/store/known-issue-rows';
import { MIGRATIONS } from '../../server/store/schema';
import { ROUTES, routeUrl } from '../../shared/api/routes';
import { MIN, lines, operator, savedAt } from '../support/fixtures';
import { toInputFiles } from '../support/judge';
import { sendAudit } from '../support/live';
import { flapscope, folder, serve } from '../support/product';
import { auditOf, blipsOf } from '../support/stories';

const OUTAGE = { kind: 'unavailable', subject: 'clusteroperator/console', bug: 'OCPBUGS-1' };
const FLAPPING = { ...OUTAGE, kind: 'flapping', bug: 'https://bugs.example.com/2' };
const FILE_ENTRY = { kind: 'degraded', subject: 'clusteroperator/other', bug: 'https://bugs.example.com/3' };
const withFile = (text) => ['--known-issues', join(folder({ 'known.yaml': text }), 'known.yaml')];
const WITH_FILE_ENTRY = withFile(JSON.stringify([FILE_ENTRY]));

async function start(args = [], token = '') {
  const server = await serve(args, { env: token ? { FLAPSCOPE_ADMIN_TOKEN: token } : {} });
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const send = (name, params = {}, body?) =>
    fetch(server.url + routeUrl(name, params), { method: ROUTES[name].method, headers, body });
  return {
    ...server,
    send,
    json: async (name, params?, body?) => (await send(name, params, body)).json(),
    text: async (name, params?) => (await send(name, params)).text(),
    add: async (issue) => (await send('addKnownIssue', {}, JSON.stringify(issue))).json(),
  };
}

describe('a stored known issue', () => {
  it('counts everywhere as soon as it is added, and nowhere once it is removed', async () => {
    const server = await start();
    const cluster = 'lab';
    await sendAudit(server, cluster, blipsOf());
    await server.upload('quiet', auditOf({}));
    const observe = async () => ({
      report: (await server.json('report', { cluster })).verdict.level === 'clear',
      page: (await server.json('briefOverview', { cluster })).report.verdict.level === 'clear',
      home: (await server.json('clusters')).every(({ verdict }) => verdict.level === 'clear'),
      fleet: (await server.json('fleet')).findings.every(({ bug }) => bug),
      compare: (await server.text('compare', { before: cluster, after: cluster })).includes(OUTAGE.bug),
      junit: (await server.text('report', { cluster, format: 'junit' })).includes(`Known: ${OUTAGE.bug}`),
      metrics: !(await server.text('metrics')).includes('flapscope_findings{'),
      preview: (await (await fetch(`${server.url}/clusters/${cluster}`)).text()).includes('Nothing new'),
      embed: (await server.text('embed', { cluster, panel: 'summary.svg' })).includes('Nothing new'),
    });
    const answers = async () => Object.entries(await observe());
    const where = async (isKnown) => (await answers()).flatMap(([name, known]) => (known === isKnown ? name : []));

    expect(await where(true)).toEqual([]);
    const added = [await server.add(OUTAGE), await server.add(FLAPPING)];
    expect(await where(false)).toEqual([]);
    expect((await server.json('report', { cluster: 'quiet' })).warnings).toEqual([]);
    const markdown = await server.text('report', { cluster, format: 'markdown' });
    expect(markdown).toContain(`, known: ${OUTAGE.bug}`);
    expect(markdown).toContain(`[known](${FLAPPING.bug})`);

    for (const { id } of added) expect(await server.json('removeKnownIssue', { id })).toEqual({ ok: true });
    expect(await where(true)).toEqual([]);

    await server.add({ ...OUTAGE, expires: '2020-01-01' });
    expect((await server.json('report', { cluster })).warnings).toEqual([expect.stringContaining('expired on 2020')]);
    expect((await server.json('report', { cluster: 'quiet' })).warnings).toEqual([]);
  });

  it('leaves no trace in a summary that was cached while it was there', async () => {
    const server = await start();
    const { id } = await server.add({ ...OUTAGE, subject: 'clusteroperator/dns' });
    const [down, degraded] = [{ Available: ['False', -600 * MIN] }, { Degraded: ['True', -60 * MIN] }];
    await server.upload('lab', lines(operator('dns', down), operator('insights', degraded), savedAt(0)));
    const readHeadline = async () => (await server.json('clusters'))[0].verdict.headline;
    expect(await readHeadline()).toMatch(/^Operator insights/);
    await server.send('removeKnownIssue', { id });
    expect(await readHeadline()).toMatch(/^Operator dns/);
  });

  it("is added once, checked like the file's, and listed and exported with them", async () => {
    const data = folder();
    const server = await start(['--data', data, ...WITH_FILE_ENTRY]);
    const [first, second] = await Promise.all([server.add(OUTAGE), server.add(OUTAGE)]);
    expect(second).toEqual(first);
    const renewed = { ...OUTAGE, expires: '2999-01-31' };
    await server.add(renewed);
    for (const [change, error] of [
      [{ kind: 'unavailabel' }, /^kind: .*"unavailable"/],
      [{ subject: '' }, /^subject: /],
      [{ bug: 'javascript:alert(1)' }, /^bug: expected an issue key/],
      [{ expires: '2030-02-30' }, /^expires: /],
      [{ reasons: 'A' }, /reasons/],
      [{ reason: 'x'.repeat(10_000) }, /at most 10000 characters/],
    ] as const)
      expect(await server.add({ ...OUTAGE, ...change })).toEqual({ error: expect.stringMatching(error) });
    expect((await server.send('removeKnownIssue', { id: "1' OR '1'='1" })).status).toBe(404);
    expect(await server.json('knownIssues')).toEqual([
      { ...FILE_ENTRY, removable: false, expired: false },
      { ...renewed, id: first.id, removable: true, expired: false },
    ]);

    await server.add(FLAPPING);
    await server.upload('lab', blipsOf());
    const { findings } = await server.json('report', { cluster: 'lab' });
    const { stdout: exported } = await flapscope(['known-issues', '--data', data]);
    expect(exported).toBe(await server.text('knownIssuesFile'));
    expect(exported).toContain(FILE_ENTRY.bug);
    const gate = await flapscope(['report', '-', '-f', 'json', '--fail-on', 'warning', ...withFile(exported)], {
      input: blipsOf(),
    });
    expect(gate.code).toBe(0);
    expect(JSON.parse(gate.stdout).findings.map(({ known }) => known)).toEqual(findings.map(({ known }) => known));
  });

  it('is told to the holder of a grant only if it is about a finding in the window', async () => {
    const server = await start(WITH_FILE_ENTRY, 'admin-0123456789abcdef');
    const cluster = 'lab';
    await server.send('import', { cluster }, blipsOf());
    await server.add(OUTAGE);
    await server.add({ ...FILE_ENTRY, kind: 'flapping' });
    const window = { from: '2025-03-04T10:00:00Z', to: '2025-03-04T11:00:00Z' };
    const { grant } = await server.json('grant', { cluster }, JSON.stringify(window));
    expect(await server.text('report', { cluster })).toContain(FILE_ENTRY.bug);
    for (const [name, format] of [['briefOverview'], ['report', 'json'], ['report', 'junit'], ['report', 'html']]) {
      const text = await (await fetch(server.url + routeUrl(name, { cluster, format, grant }))).text();
      expect([text.includes(OUTAGE.bug), text.includes(FILE_ENTRY.bug)], format).toEqual([true, false]);
    }
  });

  it("outlasts its cluster, and a restore adds a backup's to the store's", async () => {
    const server = await start();
    await server.upload('lab', blipsOf());
    await server.add(OUTAGE);
    const { id } = await server.add(FLAPPING);
    await server.send('delete', { cluster: 'lab' });
    const backup = await (await server.send('backup')).arrayBuffer();
    await server.send('removeKnownIssue', { id });
    const renewed = { ...OUTAGE, expires: '2999-01-31' };
    await server.add(renewed);
    await server.add(FILE_ENTRY);
    for (let times = 0; times < 2; times++) expect(await server.json('restore', {}, backup)).toEqual({ ok: true });
    expect(await server.json('knownIssues')).toMatchObject([renewed, FLAPPING, FILE_ENTRY]);
  });

  it('is refused beyond the limit, while one that is there can still be renewed', async () => {
    const store = await EmbeddedStore.temporary(folder());
    await addStoredIssue(store, OUTAGE);
    await store.db.query(`INSERT INTO known_issues SELECT range, range, '{}' FROM range(999)`);
    await expect(addStoredIssue(store, FLAPPING)).rejects.toThrow('at most 1000 known issues');
    await addStoredIssue(store, { ...OUTAGE, expires: '2999-01-31' });
    expect((await listStoredIssues(store)).at(-1)).toMatchObject({ expires: '2999-01-31' });
    await store.close();
  });
});

it('can be added to a store of format 2, and outlasts the restore of a backup of that format', async () => {
  const data = folder();
  const store = await EmbeddedStore.open(data, MIGRATIONS.slice(0, 2));
  await importFiles(store, 'lab', toInputFiles(blipsOf()));
  await store.close();
  const backup = readFileSync(join(data, 'flapscope.duckdb'));
  const server = await start(['--data', data]);
  const listKnown = async () =>
    (await server.json('report', { cluster: 'lab' })).findings.flatMap(({ known }) => known?.bug ?? []);
  await server.add(OUTAGE);
  expect(await listKnown()).toEqual([OUTAGE.bug]);
  expect(await server.json('restore', {}, backup)).toEqual({ ok: true });
  expect(await listKnown()).toEqual([OUTAGE.bug]);
});

it('reaches a lake only as a file, and each step says so', async () => {
  const [data, lake, file] = [folder(), folder(), join(folder(), 'known.yaml')];
  const store = await EmbeddedStore.open(data);
  await importFiles(store, 'lab', toInputFiles(blipsOf()));
  await addStoredIssue(store, OUTAGE);
  await store.close();
  const { stdout } = await flapscope(['lake', 'copy', lake, '--data', data]);
  expect(stdout).toMatch(/Not copied: 1 known issue.*flapscope known-issues --output FILE/);
  await flapscope(['known-issues', '--data', data, '--output', file]);

  const server = await start(['--lake', lake, '--known-issues', file]);
  expect(await server.json('knownIssues')).toEqual([{ ...OUTAGE, removable: false, expired: false }]);
  expect(await server.text('knownIssuesFile')).toBe(readFileSync(file, 'utf8'));
  expect((await server.json('fleet')).findings.flatMap(({ bug }) => bug ?? [])).toEqual([OUTAGE.bug]);
  expect(await server.add(FLAPPING)).toEqual({ error: expect.stringMatching(/only reads a lake.*--known-issues/) });
});
