// Sends the requests of a server's pages and of its health probe, and prints their times.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from '../server/demo/simulation';
import { routeUrl, type RouteName, type UrlParams } from '../shared/api/routes';
import { groupBy } from '../shared/lib/lists';
import { MINUTE, toRfc3339, type Span } from '../shared/lib/time';
import { findPercentile, printResult, timeRequest } from './measure';

export const CLUSTER_PAGE_ROUTES: RouteName[] = ['briefOverview', 'rates'];
const PROBE_INTERVAL_MS = 50;
const PROBE_TARGET_MS = 100;

/** Picks a window of any position, from a minute long to the whole span, so that no cached response can be used. */
export function pickWindow({ from, to }: Span, random: Random): UrlParams {
  const duration = Math.floor(Math.min(to - from, MINUTE * ((to - from) / MINUTE) ** random.next()));
  const start = random.between(from, to - duration);
  return { from: toRfc3339(start), to: toRfc3339(start + duration) };
}

export interface Timing {
  route: RouteName;
  milliseconds: number;
}

/** Sends all of a page's requests at once, as a browser does. */
export const timePage = (url: string, routes: RouteName[], params: UrlParams): Promise<Timing[]> =>
  Promise.all(routes.map(async (route) => ({ route, milliseconds: await timeRequest(url + routeUrl(route, params)) })));

export function showTimings(timings: Timing[], targetMs?: number): void {
  for (const [route, routeTimings] of groupBy(timings, (timing) => timing.route)) {
    const times = routeTimings.map(({ milliseconds }) => milliseconds);
    const label = `${route}: p95 of ${times.length} (slowest ${Math.max(...times).toFixed(0)} ms)`;
    printResult(label, findPercentile(times, 95), 'ms', targetMs);
  }
}

/**
 * Asks for `/healthz` at fixed intervals while `work` runs. It does not wait for one answer before it asks again,
 * because a long stall would then count only once.
 */
export async function whileProbingHealth<T>(url: string, work: () => Promise<T>): Promise<T> {
  const probes: Promise<number>[] = [];
  const state = { working: true };
  const result = work().finally(() => (state.working = false));
  const probe = async (): Promise<void> => {
    while (state.working) {
      probes.push(timeRequest(url + routeUrl('health')).catch(() => Infinity));
      await sleep(PROBE_INTERVAL_MS);
    }
  };
  await Promise.all([result, probe()]);
  const times = await Promise.all(probes);
  const label = `/healthz: p99 of ${times.length} (slowest ${findPercentile(times, 100).toFixed(0)} ms)`;
  printResult(label, findPercentile(times, 99), 'ms', PROBE_TARGET_MS);
  return result;
}
