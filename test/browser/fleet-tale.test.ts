// A release review of a fault like that of Bugzilla 1898745, from its message to its end, in Chromium alone.
import { beforeAll, expect, it } from 'vitest';
import { FAULTY_PERIOD, layOutCiRuns, simulateCiRuns } from '../../server/demo/simulated-ci-runs';
import { formatDay } from '../../shared/format/rate-text';
import { toRfc3339 } from '../../shared/lib/time';
import { findViolations, useBrowser } from '../support/browser';
import { describeWith, flapscope, folder, serve } from '../support/product';

const BUG = 'https://issues.example.com/browse/BUG-1898745';
const runs = simulateCiRuns();
const countFaults = (fault, among = runs) => among.filter(({ faults }) => faults[fault]).length;
const [firstDay, fixedDay] = [FAULTY_PERIOD.from, FAULTY_PERIOD.to].map((at) => formatDay(toRfc3339(at)));

const region = (page, name) => page.getByRole('region', { name, exact: true });
const readRows = (page, name) => page.getByRole('table', { name }).locator('tbody tr').allInnerTexts();

describeWith(['chromium'], 'a fault in 400 CI runs', () => {
  const open = useBrowser();
  let server;
  beforeAll(async () => {
    const data = folder();
    await flapscope(['import', '--runs', folder(layOutCiRuns(runs)), '--data', data]);
    server = await serve(['--data', data]);
  }, 900_000);

  it('is found by its message, dated, linked to a bug, and seen to stop', async () => {
    const hits = countFaults('missingVersion');
    const page = await open(`${server.url}/fleet`);
    await page.getByRole('textbox', { name: 'Search the messages of all runs' }).fill('is still updating');
    await page.keyboard.press('Enter');
    const summary = await region(page, 'Summary').innerText();
    expect(summary).toContain(`Found in ${hits} of 400 runs`);
    expect(summary).toMatch(new RegExp(String.raw`First seen\s+${firstDay}`));
    expect(await region(page, 'Share of runs, by day').innerText()).toContain(`The rate rose on ${firstDay}`);
    expect(await readRows(page, 'Messages')).toEqual([
      expect.stringMatching(/^Cluster operator openshift-samples is still updating\s+clusterversion\/version/),
      expect.stringContaining('failed to initialize the cluster'),
    ]);
    const [closestFinding] = await readRows(page, 'Findings that go with it');
    expect(closestFinding).toMatch(new RegExp(String.raw`^version-missing[^]*${hits} of ${hits}[^]*\(0 of`));
    expect(await findViolations(page)).toEqual([]);

    await page.getByRole('link', { name: 'version-missing openshift-samples' }).click();
    await page.getByRole('textbox', { name: 'Issue key or URL' }).fill(BUG);
    await page.keyboard.press('Enter');
    await region(page, 'Headline').getByText('Known issue').waitFor();
    const headline = await region(page, 'Headline').innerText();
    expect(headline).toContain(`until it stopped on ${fixedDay}`);
    expect(headline).toContain(`${hits} of 400 runs`);

    await page.getByRole('main').getByRole('link', { name: 'Fleet', exact: true }).click();
    const row = page.getByRole('row').filter({ hasText: 'version-missing' });
    expect(await row.getByRole('link', { name: 'known' }).getAttribute('href')).toBe(BUG);
  });

  it('has dates, names a misspelt label, and opens the finding of any node with the same filter', async () => {
    const page = await open(`${server.url}/fleet?labels=job=e2e-aws,job=e2e-asw`);
    await page.getByText('No run matches job=e2e-asw.').waitFor();
    expect(await region(page, 'Operators against runs').innerText()).toContain('6 Oct');
    expect((await readRows(page, 'Findings across runs'))[0]).toMatch(/6 Oct\s+2 Nov/);

    await page.getByRole('link', { name: 'node-degraded' }).click();
    const onAws = runs.filter(({ labels }) => labels.job === 'e2e-aws');
    const hits = countFaults('degradedNode', onAws);
    expect(await region(page, 'Headline').innerText()).toContain(`${hits} of ${onAws.length} runs`);
    await page.getByRole('textbox', { name: 'Issue key or URL' }).fill('BUG-1');
    await page.keyboard.press('Enter');
    await region(page, 'Headline').getByText('Known issue').waitFor();
  });
});
