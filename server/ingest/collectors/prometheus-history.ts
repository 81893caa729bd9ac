// Downloads the history of operators and of firing alerts from Prometheus or Thanos, as files for an ordinary import.
import { compact } from 'es-toolkit';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError, errorMessage } from '../../../shared/lib/errors';
import { isHttpUrl } from '../../../shared/lib/http-url';
import { asObject, asString, tryParseJson } from '../../../shared/lib/json-values';
import { SECOND, toRfc3339, wallClock, type Span } from '../../../shared/lib/time';
import { buildAuthorization } from '../authorization-header';
import type { InputFile } from '../input-files';
import { withScratchFolder } from '../scratch-folder';

/** `prometheus` is the server's URL, and `since` is how far back from now the history goes. */
export type HistoryOptions = { prometheus?: string; since: number; signal?: AbortSignal };

/**
 * A new reason or version starts a new series. If nothing marked the old series stale, as in backfilled or forwarded
 * data, Prometheus returns both for five minutes. This expression selects only the one with the newest sample.
 */
const selectNewest = (metric: string, labels: string): string =>
  `(${metric} and (timestamp(${metric}) == on(${labels}) group_left() max by(${labels}) (timestamp(${metric}))))`;
const QUERY = [
  selectNewest('cluster_operator_conditions', 'name, condition'),
  selectNewest('cluster_operator_up', 'name'),
  selectNewest('cluster_version', 'type'),
  'ALERTS{alertstate="firing"}',
].join(' or ');
const STEP = 30 * SECOND;
/** This is far below Prometheus's limit of 11,000 points a series. It is halved if the server finds it too large. */
const MAX_PAGE_DURATION = 720 * STEP;
const MIN_PAGE_DURATION = 2 * STEP;
const PAGE_TOO_LARGE = /too many samples|maximum resolution|exceeded|limit/i;
const TIMEOUT_MS = 120_000;

async function queryRange(server: URL, page: Span, stop?: AbortSignal): Promise<{ response: Response; body: string }> {
  const url = new URL(`${server.pathname.replace(/\/$/, '')}/api/v1/query_range${server.search}`, server.origin);
  const parameters = { query: QUERY, start: page.from / SECOND, end: page.to / SECOND, step: STEP / SECOND };
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, String(value));
  // Thanos would otherwise answer with incomplete data when one of its stores is down.
  url.searchParams.set('partial_response', 'false');
  const signal = AbortSignal.any(compact([AbortSignal.timeout(TIMEOUT_MS), stop]));
  try {
    const headers = buildAuthorization(server, process.env.FLAPSCOPE_PROMETHEUS_TOKEN);
    const response = await fetch(url, { headers, redirect: 'manual', signal });
    return { response, body: await response.text() };
  } catch (error) {
    stop?.throwIfAborted();
    // Only the error's cause is shown, because the error for a malformed header quotes the token in it.
    const fallback = signal.aborted ? 'it gave no answer in time' : 'the token is not valid in a header';
    throw new UserError(`${url.origin} cannot be reached: ${errorMessage((error as Error).cause ?? fallback)}`);
  }
}

async function downloadHistory(url: string, since: number, scratch: string, stop?: AbortSignal): Promise<InputFile[]> {
  if (!isHttpUrl(url)) throw new UserError('--prometheus needs an http or https URL.');
  const server = new URL(url);
  const inputFiles: InputFile[] = [];
  // Samples are at multiples of STEP, so fetching twice gives the same facts. Pages share their edges, to leave no gap.
  const now = wallClock();
  const end = now - (now % STEP);
  let from = Math.ceil((now - since) / STEP) * STEP;
  let pageDuration = MAX_PAGE_DURATION;
  while (from < end) {
    const to = Math.min(from - (from % pageDuration) + pageDuration, end);
    const { response, body } = await queryRange(server, { from, to }, stop);
    const answer = asObject(tryParseJson(body));
    if (response.ok && answer.status === 'success') {
      const file = join(scratch, `prometheus-${from}`);
      await writeFile(file, body);
      inputFiles.push({ path: `prometheus ${toRfc3339(from)}`, file, size: body.length });
      from = to;
      continue;
    }
    const cause = asString(answer.error) || (response.ok ? 'not the answer of a query API' : response.statusText);
    pageDuration = Math.floor(pageDuration / STEP / 2) * STEP;
    if (!PAGE_TOO_LARGE.test(cause) || pageDuration < MIN_PAGE_DURATION) {
      const hint = [401, 403].includes(response.status) ? ' Put a token in FLAPSCOPE_PROMETHEUS_TOKEN.' : '';
      throw new UserError(`${server.origin} answered ${response.status}: ${cause}. Nothing was imported.${hint}`);
    }
  }
  return inputFiles;
}

/** Calls `use` with the given files and any history that was asked for, which is deleted afterwards. */
export function withFilesAndHistory<T>(
  inputFiles: readonly InputFile[],
  { prometheus, since, signal }: HistoryOptions,
  use: (inputFiles: InputFile[]) => Promise<T>,
): Promise<T> {
  return withScratchFolder(async (scratch) => {
    const history = prometheus ? await downloadHistory(prometheus, since, scratch, signal) : [];
    return use([...inputFiles, ...history]);
  });
}
