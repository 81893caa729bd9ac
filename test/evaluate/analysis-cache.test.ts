import { afterEach, expect, it, vi } from 'vitest';
import { AnalysisCache } from '../../server/evaluate/analysis-cache';

afterEach(() => vi.useRealTimers());

const atRevision = (revision, epoch = 1) => ({ key: 'prod', live: true, epoch, revision, captures: [] });

/** Each analysis takes a second. Returns the revisions that the requests get, when they come half a second apart. */
async function requestInTurn(clusters) {
  vi.useFakeTimers();
  const cache = new AnalysisCache((cluster) => new Promise((resolve) => setTimeout(resolve, 1000, { cluster })));
  const answers = [];
  for (const cluster of clusters) {
    answers.push(cache.getRecent(cluster));
    await vi.advanceTimersByTimeAsync(500);
  }
  await vi.runAllTimersAsync();
  return (await Promise.all(answers)).map(({ cluster }) => cluster.revision);
}

it('lets requests share a slow first analysis of a live cluster, although more data has arrived', async () => {
  expect(await requestInTurn([atRevision(1), atRevision(2), atRevision(3)])).toEqual([1, 1, 1]);
});

it('shares no analysis from before data was removed', async () => {
  expect(await requestInTurn([atRevision(1), atRevision(2, 2)])).toEqual([1, 2]);
});
