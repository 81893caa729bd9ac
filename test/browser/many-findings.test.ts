// Opens a cluster with more findings than its brief overview has details for.
import { range } from 'es-toolkit';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, it } from 'vitest';
import { auditLog, serviceAccount } from '../../server/demo/simulation';
import { routeUrl } from '../../shared/api/routes';
import { MILLISECOND, MINUTE } from '../../shared/lib/time';
import { findViolations, useBrowser } from '../support/browser';
import { describeWith, flapscope, folder, serve } from '../support/product';
import { T0 } from '../support/stories';
import { button, copyWith, openDialog } from './page-actions';

const FIGHTS = 60;
const WRITERS = [
  serviceAccount('kube-system', 'horizontal-pod-autoscaler', 'kube-controller-manager'),
  serviceAccount('argocd', 'argocd-application-controller'),
];
const cluster = 'shop';

const listFightingRequests = (object) =>
  range(8).flatMap((round) =>
    WRITERS.map((by, index) => ({ at: T0 + round * MINUTE + index * 20 * MILLISECOND, by, object })),
  );

describeWith(['chromium'], 'a cluster with many findings', () => {
  const openPage = useBrowser();
  const requests = range(FIGHTS).flatMap((index) => listFightingRequests(`deployments.apps/shop/web-${index}`));
  const log = join(folder({ 'audit.log': auditLog(requests) }), 'audit.log');
  let server, overview, brief, late;

  beforeAll(async () => {
    server = await serve([log, '--cluster', cluster]);
    overview = await server.get(routeUrl('overview', { cluster }));
    brief = await server.get(routeUrl('briefOverview', { cluster }));
    late = overview.report.findings.find(({ id }) => id === overview.report.incidents.at(-1).findings[0]);
  });

  it('lists them all briefly, and gives the details of each when asked', async () => {
    const { findings } = overview.report;
    expect(findings.filter(({ evidence }) => evidence.length > 0)).toHaveLength(FIGHTS);
    expect(findings).toMatchObject(brief.report.findings);
    const withDetails = brief.report.findings.filter(({ evidence }) => evidence).map(({ id }) => id);
    const ofFirstIncidents = overview.report.incidents.slice(0, 50).flatMap((incident) => incident.findings);
    expect(withDetails.toSorted()).toEqual(ofFirstIncidents.toSorted());
    expect(await server.get(routeUrl('finding', { cluster, id: late.id }))).toEqual({
      finding: late,
      nextStep: overview.nextSteps[late.id],
    });
    expect(await server.get(routeUrl('finding', { cluster, id: 'absent' }))).toEqual({
      error: 'There is no finding "absent" in this window.',
    });
  });

  it('shows the facts, remedies and evidence of a late one', async () => {
    const page = await openPage(`${server.url}/clusters/${cluster}?finding=${late.id}`);
    await page.locator('[data-remedy]', { hasText: 'Argo CD' }).waitFor();
    expect(await page.locator('[data-finding-details]').innerText()).toContain(late.facts[0].value);
    await page.getByText(`Write fight with horizontal-pod-autoscaler (${FIGHTS} objects)`).waitFor();
    await page.locator('[data-evidence]').first().waitFor({ state: 'attached' });
    expect(await copyWith(page.locator('[data-finding-details]'), 'Copy as Markdown')).toContain(
      `audit.log:${late.evidence[0].line}`,
    );
    await button(page, 'Evidence').click();
    await page.getByRole('dialog').getByText(late.evidence[0].auditId).waitFor();
  });

  it('says when the details cannot be fetched, and tries again', async () => {
    const page = await openPage();
    await page.route('**/findings/*', (route) => route.abort());
    await page.goto(`${server.url}/clusters/${cluster}?finding=${late.id}`);
    expect(await page.getByRole('alert').innerText()).toContain('cannot be reached');
    expect(await findViolations(page)).toEqual([]);
    await page.unrouteAll();
    await button(page, 'Try again').click();
    await page.locator('[data-finding-details]').waitFor();
  });

  it('copies the Markdown of the whole report', async () => {
    const dialog = await openDialog(await openPage(`${server.url}/clusters/${cluster}`), 'Share and export');
    const expected = await (await fetch(server.url + routeUrl('report', { cluster, format: 'markdown' }))).text();
    const withoutLink = (markdown) => markdown.replace(/\[Open in Flapscope.*/, '');
    expect(withoutLink(await copyWith(dialog, 'Copy as Markdown'))).toBe(withoutLink(expected));
  });

  it('has the details of all in an exported file', async () => {
    const file = join(folder(), 'report.html');
    await flapscope(['report', log, '--format', 'html', '--output', file]);
    const page = await openPage(pathToFileURL(file).href);
    await page.getByRole('button', { name: /^Show more/ }).click();
    await page.getByRole('button', { name: /^Show more/ }).click();
    await page.locator('li[data-incident] button').last().click();
    await button(page, 'Evidence').click();
    await page.getByRole('dialog').getByText(late.evidence[0].auditId).waitFor();
  });
});
