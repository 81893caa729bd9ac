// Uses the Writes page in Chromium: its rows of rates, its filters, and whether its counts add up.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { auditLog } from '../../server/demo/simulation';
import { GROUPINGS } from '../../shared/api/routes';
import { SECOND, wallClock } from '../../shared/lib/time';
import { findViolations, useBrowser } from '../support/browser';
import { audit, every, fight, lines, stamp } from '../support/fixtures';
import { describeWith, folder, serve } from '../support/product';
import { requestCount } from '../support/request-counts';

const ETCD = 'configmaps/openshift-etcd/config';
const ETCD_OPERATOR = 'configmaps/openshift-etcd-operator/config';
const writer = (agent, user = agent) => ({ agent, user });
const writes = (count, by, object, more = {}) =>
  every(7, count, 1).map((time) => ({ time, by, object, body: { data: { time, by: by.user } }, ...more }));

/** Under each grouping, some value is a part of another or has a character that means something in a filter. */
const NAMES_LOG = audit(
  writes(14, writer('oc', 'admin'), ETCD),
  writes(46, writer('argocd', 'kube:admin'), ETCD_OPERATOR),
  writes(3, writer('OC', 'Admin'), `${ETCD}-2`, { verb: 'patch' }),
  writes(2, writer('my*', 'Jo Doe, "ops"'), 'roles.rbac.authorization.k8s.io/openshift-etcd/a', { verb: 'delete' }),
  writes(4, writer('my-tool', '!jo'), 'clusterroles.rbac.authorization.k8s.io/-/a', { code: 403 }),
  writes(5, writer('-x', '=jo'), 'pods/openshift-etcd/-', { verb: 'deletecollection' }),
  writes(1, writer('cron'), 'secrets/a/one'),
  writes(1, writer('helm'), 'secrets/a/two'),
  writes(1, writer('flux'), 'secrets/a/three'),
  writes(9, writer('oc', 'admin'), 'leases.coordination.k8s.io/openshift-etcd/lock'),
);

const snapshots = (namespace, name, manager, count) =>
  every(10, count + 1).map((time) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: {
      name,
      namespace,
      resourceVersion: String(100 + time),
      managedFields: [{ manager, operation: 'Update', time: stamp(time), fieldsV1: { 'f:data': { 'f:time': {} } } }],
    },
    data: { time: String(time) },
  }));

const toNumber = (text) => Number(text.replace(/\D/g, ''));
const poll = (ask) => expect.poll(ask, { timeout: 30_000 });
const ratesOf = (page) => page.getByRole('region', { name: 'Write rates' });
const tableOf = (page) => page.getByRole('table', { name: /^(Counted w|W)rites$/ });
const rateRows = (page) => ratesOf(page).locator('[data-manager], [data-user]');
const sumTotals = async (rows) =>
  (await rows.locator('[data-total]').allInnerTexts()).reduce((sum, text) => sum + toNumber(text), 0);
const listRates = (page) =>
  rateRows(page).evaluateAll((rows) =>
    rows.map((row) => `${row.dataset.manager ?? row.dataset.user} ${row.querySelector('[data-total]').textContent}`),
  );
const accountOf = (page) => page.locator('[data-account]').innerText();
const paramsOf = (page) => Object.fromEntries(new URL(page.url()).searchParams);

describeWith(['chromium'], 'the Writes page', () => {
  const openUrl = useBrowser();
  let server;
  const open = (cluster, query = '', options = {}) =>
    openUrl(`${server.url}/clusters/${cluster}/writes${query}`, options);
  beforeAll(async () => {
    server = await serve();
    await server.upload('names', NAMES_LOG);
    const watch = [
      snapshots('openshift-etcd', 'config', 'oc', 3),
      snapshots('openshift-etcd-operator', 'config', 'argocd', 5),
    ];
    await server.upload('watched', lines(...watch));
    const items = [
      requestCount('roles.v1.rbac', 10, { 9: { admin: { update: 6 }, 'kube:admin': { patch: 20 } } }),
      requestCount('clusterroles.v1.rbac', 10, { 9: { admin: { update: 50 } } }),
      requestCount('leases.v1.coordination.k8s.io', 10, { 9: { admin: { update: 100 } } }),
    ];
    await server.upload('counted', JSON.stringify({ kind: 'List', items }), '?capturedAt=2025-03-04T10:30:00Z');
    const spike = every(0.01, 300).map((time) => ({ time, by: writer('installer'), object: `secrets/a/s${time}` }));
    await server.upload('fight', audit(fight(every(30, 10), { bodies: true }), spike));
    await server.upload(
      'fight',
      audit(writes(2, writer('late'), ETCD).map((one) => ({ ...one, time: one.time + 7200 }))),
    );
  });

  /** Follows the link of each row, and expects the chart and the table there to hold just that row's writes. */
  async function walk(page, rows) {
    await rows.first().waitFor();
    const [start, rowCount] = [page.url(), await rows.count()];
    for (let index = 0; index < rowCount; index++) {
      const row = rows.nth(index);
      const [count, label] = [await sumTotals(row), await row.innerText()];
      await row.locator('a[href*="/writes?"]').click();
      await page
        .getByRole('button', { name: /^Remove / })
        .first()
        .waitFor();
      const counts = async () => [label, await sumTotals(tableOf(page)), await sumTotals(ratesOf(page))];
      await poll(counts).toEqual([label, count, count]);
      await page.goBack();
      await page.waitForURL(start);
      await poll(() => rows.count()).toBe(rowCount);
    }
    return rowCount;
  }

  it('keeps the count of every row and legend entry after a click on it', { timeout: 900_000 }, async () => {
    const page = await openUrl();
    const sources = {
      names: GROUPINGS,
      watched: ['manager', 'resource', 'namespace', 'object'],
      counted: ['user', 'resource'],
    };
    const walked = {};
    for (const [cluster, groupings] of Object.entries(sources)) {
      walked[cluster] = [];
      for (const by of groupings) {
        await page.goto(`${server.url}/clusters/${cluster}/writes?by=${by}&unfold=managers`);
        walked[cluster].push(await walk(page, tableOf(page).locator('tbody tr')));
      }
      walked[cluster].push(await walk(page, rateRows(page)));
    }
    expect(walked).toEqual({ names: [9, 9, 5, 4, 9, 4, 2, 9], watched: [2, 1, 2, 2, 2], counted: [2, 2, 2] });
  });

  it('filters by the exact name after a click, and by a part of it in an old link', async () => {
    const page = await open('names', '?manager=oc');
    await poll(() => listRates(page)).toEqual(['argocd 46', 'oc 14', 'OC 3']);
    await tableOf(page).getByRole('link', { name: 'oc', exact: true }).click();
    await poll(() => listRates(page)).toEqual(['oc 14']);
    expect(paramsOf(page)).toEqual({ manager: '=oc', by: 'object' });
  });

  it('keeps the other filters, the zoom and the heartbeats in the link of a legend entry', async () => {
    const kept = { namespace: 'etcd', verb: '!patch', heartbeats: 'true', zoom: `${stamp(0)}~${stamp(30)}` };
    const page = await open('names', `?${new URLSearchParams(kept)}`);
    await poll(() => listRates(page)).toContain('argocd 5');
    await ratesOf(page).getByRole('link', { name: 'argocd' }).click();
    await poll(() => listRates(page)).toEqual(['argocd 5']);
    expect(paramsOf(page)).toEqual({ ...kept, manager: '=argocd', by: 'object' });
  });

  it('applies each filter to inferred writes, or says that it cannot', async () => {
    const page = await openUrl();
    const expected = {
      'namespace==openshift-etcd': ['oc ≥ 3'],
      'object=operator/config': ['argocd ≥ 5'],
      'resource=configmaps&manager=!argo': ['oc ≥ 3'],
    };
    for (const [query, rows] of Object.entries(expected)) {
      await page.goto(`${server.url}/clusters/watched/writes?${query}`);
      await poll(() => listRates(page)).toEqual(rows);
    }
    await page.goto(`${server.url}/clusters/watched/writes?resource=secrets`);
    await ratesOf(page).getByText('No write in this time matches the filters.').waitFor();
    await page.goto(`${server.url}/clusters/watched/writes?user=a&verb=update&code=200`);
    await ratesOf(page).getByText('cannot be filtered by user, verb or code.').waitFor();
    expect(await listRates(page)).toEqual([]);
  });

  it("counts the hidden heartbeats and all else that the table leaves out of the cluster's total", async () => {
    expect((await server.get('/api/v1/clusters/names/report')).writes).toBe(86);
    const page = await open('names');
    expect(await accountOf(page)).toBe('77 in this table + 9 hidden heartbeats = 86 writes');
    expect(await sumTotals(tableOf(page))).toBe(77);
    await ratesOf(page).getByRole('switch', { name: 'Heartbeats: 9 hidden' }).click();
    await poll(() => accountOf(page)).toBe('86 writes in all');

    await page.goto(`${server.url}/clusters/names/writes?manager==oc&zoom=${stamp(0)}~${stamp(5)}`);
    expect(await accountOf(page)).toBe(
      '1 in this table + 1 hidden heartbeat + 8 filtered out + 76 at other times = 86 writes',
    );
    await page.goto(`${server.url}/clusters/fight/writes?by=object`);
    expect(await accountOf(page)).toMatch(/^220 in this table \+ 102 in further groups.* = 322 writes$/);
    await page.goto(`${server.url}/clusters/counted/writes`);
    expect(await accountOf(page)).toBe('152 in this table + 200 hidden heartbeats = 352 counted writes');
  });

  describe('a filter', () => {
    it('suggests the values that pass the others, and makes a chosen one a chip', async () => {
      const page = await open('names', '?namespace==openshift-etcd');
      const field = page.getByRole('combobox', { name: 'Filter by user' });
      await field.click();
      const listOptions = async () =>
        (await page.getByRole('option').allInnerTexts()).filter((text) => /\n/.test(text));
      await poll(listOptions).toEqual(['admin\n14', '=jo\n5', 'Admin\n3', 'Jo Doe, "ops"\n2']);
      expect(await field.getAttribute('aria-expanded')).toBe('true');
      expect(await findViolations(page)).toEqual([]);
      await field.pressSequentially('doe');
      await poll(listOptions).toHaveLength(1);
      await field.press('ArrowDown');
      await field.press('Enter');
      await poll(() => listRates(page)).toEqual(['my* 2']);
      expect([paramsOf(page).user, await field.inputValue()]).toEqual(['="Jo Doe, \\"ops\\""', '']);

      await field.click();
      await page.getByRole('option', { name: /^admin/ }).click();
      await poll(() => listRates(page)).toEqual(['oc 14', 'my* 2']);
      await page.getByRole('button', { name: 'Remove Jo Doe' }).dblclick();
      await poll(() => listRates(page)).toEqual(['oc 14']);
      await page.goBack();
      await poll(() => listRates(page)).toEqual(['oc 14', 'my* 2']);
    });

    it('applies a pattern while it is typed, and leaves the text alone until the typing ends', async () => {
      const page = await open('names');
      const field = page.getByRole('combobox', { name: 'Filter by manager' });
      await field.fill('my* !tool =o');
      await poll(() => listRates(page)).toEqual(['my* 2']);
      await field.press('c');
      await poll(() => listRates(page)).toEqual(['oc 14', 'my* 2']);
      await field.press('Enter');
      await page.getByRole('button', { name: 'Remove oc' }).waitFor();
      expect(await field.inputValue()).toBe('my* !tool');
      await page.getByRole('button', { name: 'Clear filters' }).click();
      await poll(() => field.inputValue()).toBe('');
    });
  });

  describe('the rates', () => {
    it('put the writers of a fight first and in colour, each on its own scale', async () => {
      const page = await open('fight', `?zoom=${stamp(0)}~${stamp(300)}`);
      await poll(() => listRates(page)).toEqual(['ann 10', 'bob 10', 'installer 300']);
      const [ann, installer] = ['ann', 'installer'].map((name) => page.locator(`[data-manager="${name}"]`));
      expect(await ann.innerText()).toContain('Write fight with bob');
      expect(await ann.locator('[data-scale]').textContent()).toBe('1');
      expect(await ann.locator('[data-peak]').textContent()).toBe('2/min at peak');
      expect((await ann.locator('[data-repeated]').getAttribute('d')).match(/M/g)).toHaveLength(10);
      expect(await installer.locator('[data-peak]').textContent()).toBe('300/min at peak');
      expect(await installer.locator('[data-repeated]').count()).toBe(0);
    });

    it('count refusals other than conflicts too', async () => {
      const page = await open('names');
      expect(await page.locator('[data-manager="my-tool"] [data-refused]').innerText()).toBe('4');
    });

    it('dot the time that no audit log covers', async () => {
      const page = await open('fight', `?zoom=${stamp(0)}~${stamp(7300)}`);
      const row = page.locator('[data-manager="late"]');
      await row.locator('[data-plot]').hover();
      expect(await page.getByRole('tooltip').innerText()).toContain('No audit log covers this time.');
      expect(await row.locator('[data-not-covered]').count()).toBe(1);
      await page.goto(`${server.url}/clusters/fight/writes?zoom=${stamp(3000)}~${stamp(4000)}`);
      await ratesOf(page).getByText('No audit log covers the time that is shown.').waitFor();
    });

    it('follow a live cluster, and fold the least busy managers into a row that unfolds', async () => {
      const send = (agents) => {
        const requests = agents.map((agent) => ({
          at: wallClock() - SECOND,
          by: writer(agent),
          object: `secrets/a/${agent}`,
        }));
        const request = { method: 'POST', headers: { 'content-type': 'application/json' } };
        return server.get('/api/v1/clusters/live/audit', { ...request, body: auditLog(requests, agents.length) });
      };
      await send(['first']);
      const page = await open('live');
      await poll(() => listRates(page)).toEqual(['first 1']);
      await send(every(1, 11).map((index) => `agent-${index}`));
      await ratesOf(page).getByRole('button', { name: '5 other managers' }).click();
      await poll(() => listRates(page)).toHaveLength(12);
      await poll(() => accountOf(page)).toBe('12 writes in all');
    });

    it('follow the zoom in an exported file, which needs no request', async () => {
      const html = await (await fetch(`${server.url}/api/v1/clusters/fight/report?format=html`)).text();
      const file = pathToFileURL(join(folder({ 'fight.html': html }), 'fight.html')).href;
      const page = await openUrl(`${file}#/clusters/fight/writes?zoom=${stamp(7000)}~${stamp(7300)}`, {
        offline: true,
      });
      await poll(() => listRates(page)).toEqual(['late 2']);
      expect(await sumTotals(tableOf(page))).toBe(322);
    });
  });

  it('can be read on a phone', async () => {
    const page = await open('names', '?by=object', { viewport: { width: 390, height: 844 } });
    await tableOf(page).waitFor();
    await rateRows(page).first().waitFor();
    const edges = await page
      .locator('td, [data-total]')
      .evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().right));
    expect(Math.max(...edges)).toBeLessThan(390);
    expect(await findViolations(page)).toEqual([]);
  });
});
