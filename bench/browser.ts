// The benchmarks that time a page in Chromium.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { OPERATOR_NAMES, buildCiRunArtifact } from '../server/demo/demo-clusters';
import { Evaluator } from '../server/evaluate/evaluator';
import { importFiles } from '../server/ingest/import-files';
import { withScratchFolder } from '../server/ingest/scratch-folder';
import { EmbeddedStore } from '../server/store/embedded-store';
import { routeUrl } from '../shared/api/routes';
import { operatorKey } from '../shared/domain/object-keys';
import { lowerMedian } from '../shared/lib/lists';
import { HOUR } from '../shared/lib/time';
import { START, generateFlappingLog, prepareCachedFolder } from './data';
import { printResult, runCommand, timeRequest, withServer } from './measure';

const CI_RUN_COUNT = 2000;
/** Each figure is the median of this many measurements. */
const ROUNDS = 5;
const ZOOM_TIMEOUT_MS = 5000;

/** The median time in milliseconds, with an empty cache, from the navigation until the frame after `selector` shows. */
async function timePageLoad(
  url: string,
  selector: string,
  afterLastLoad?: (page: Page) => Promise<void>,
): Promise<number> {
  const executablePath = (
    await runCommand('sh', ['-c', 'command -v chromium || command -v google-chrome'])
  ).stdout.trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const times: number[] = [];
    for (let round = 1; round <= ROUNDS; round++) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 1600 } });
      await page.goto(url, { waitUntil: 'commit' });
      const waitUntilDrawn = async (cssSelector: string): Promise<number> => {
        while (!document.querySelector(cssSelector)) await new Promise(requestAnimationFrame);
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        return performance.now();
      };
      times.push(await page.evaluate(waitUntilDrawn, selector));
      if (round === ROUNDS) await afterLastLoad?.(page);
      await page.close();
    }
    return lowerMedian(times);
  } finally {
    await browser.close();
  }
}

/** Drags over most of the plot, and times from letting go of the button to the frame after the plot has changed. */
async function timeZoom(page: Page): Promise<number> {
  const row = page.locator('[data-operator]').first();
  await row.scrollIntoViewIfNeeded();
  const box = await row.boundingBox();
  if (!box) throw new Error('The page shows no operator.');
  await page.mouse.move(box.x + 0.4 * box.width, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x + 0.9 * box.width, box.y + box.height / 2, { steps: 3 });
  const timer = await row.evaluateHandle(
    (element, timeoutMs) => ({
      elapsedMs: new Promise<number>((resolve) => {
        const onPointerUp = async ({ timeStamp }: Event): Promise<void> => {
          const before = element.innerHTML;
          while (element.isConnected && element.innerHTML === before && performance.now() < timeStamp + timeoutMs)
            await new Promise(requestAnimationFrame);
          setTimeout(() => resolve(performance.now() - timeStamp));
        };
        addEventListener('pointerup', (event) => void onPointerUp(event), { once: true, capture: true });
      }),
    }),
    ZOOM_TIMEOUT_MS,
  );
  await page.mouse.up();
  return timer.evaluate(({ elapsedMs }) => elapsedMs);
}

/** Runs in the page, and sums the compressed kilobytes that it has fetched. */
function sumTransfers(): { app: number; data: number } {
  const sizes = { app: 0, data: 0 };
  for (const entry of performance.getEntries())
    if (entry instanceof PerformanceResourceTiming)
      sizes[entry.name.includes('/api/') ? 'data' : 'app'] += entry.encodedBodySize / 1000;
  return sizes;
}

export function benchBrowser(): Promise<void> {
  return withScratchFolder(async (folder) => {
    await writeFile(join(folder, 'audit.log'), generateFlappingLog());
    await withServer([join(folder, 'audit.log'), '--cluster', 'busy'], async ({ url }) => {
      const loadMs = await timePageLoad(`${url}/clusters/busy`, '[data-operator]', async (page) => {
        await page.waitForLoadState('load');
        const { app, data } = await page.evaluate(sumTransfers);
        printResult(`first load, gzipped (and ${data.toFixed(0)} kB of data)`, app, 'kB', 400);
        const times: number[] = [];
        for (let round = 0; round < ROUNDS; round++) times.push(await timeZoom(page));
        printResult(
          `zoom: median of ${ROUNDS} (slowest ${Math.max(...times).toFixed(0)} ms)`,
          lowerMedian(times),
          'ms',
          100,
        );
      });
      printResult('40 operators and 20,000 transitions drawn', loadMs, 'ms', 1000);
    });
  });
}

/** A store with many CI runs, a few of which have a fault. It is built once and cached on disk. */
const prepareFleetStore = (): Promise<string> =>
  prepareCachedFolder('fleet', async (folder) => {
    const store = await EmbeddedStore.open(folder);
    const evaluator = new Evaluator(store);
    for (let index = 0; index < CI_RUN_COUNT; index++) {
      const faults = {
        unversioned: index % 40 === 0 ? 'openshift-samples' : undefined,
        degraded: index % 7 === 0 ? OPERATOR_NAMES[index % OPERATOR_NAMES.length] : undefined,
      };
      const data = Buffer.from(
        buildCiRunArtifact(index < CI_RUN_COUNT / 2 ? '4.18.7' : '4.19.0', START + index * HOUR, faults),
      );
      const labels = { job: index % 3 === 0 ? 'e2e-metal' : 'e2e-aws' };
      await importFiles(store, `run-${index}`, [{ path: 'co.json', data, size: data.length }], { labels });
      await evaluator.refreshSummary(`run-${index}`);
    }
    await store.close();
  });

export async function benchFleet(): Promise<void> {
  const storeArgs = ['--data', await prepareFleetStore()];
  // The store may be older than the rules; the first server then evaluates its runs again.
  await withServer(storeArgs, ({ url }) => timeRequest(url + routeUrl('fleet')));
  await withServer(storeArgs, async ({ url }) => {
    printResult('the first request after the start', await timeRequest(url + routeUrl('fleet')), 'ms', 1000);
    printResult('the next', await timeRequest(url + routeUrl('fleet')), 'ms');
    printResult(
      `the page with ${CI_RUN_COUNT} runs drawn`,
      await timePageLoad(`${url}/fleet`, 'table tbody tr'),
      'ms',
      1000,
    );
    const finding = new URLSearchParams({ kind: 'version-missing', object: operatorKey('openshift-samples') });
    printResult(
      `the page of one finding across ${CI_RUN_COUNT} runs drawn`,
      await timePageLoad(`${url}/fleet/finding?${finding}`, 'table tbody tr'),
      'ms',
      1000,
    );
  });
}
