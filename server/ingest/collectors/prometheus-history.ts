// Fetches the history of conditions and versions from Prometheus or Thanos, as files for the ordinary reader.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unescape } from 'node:querystring';
import { UserError, errorMessage } from '../../../shared/lib/errors';
import { asObject, asString, tryParseJson } from '../../../shared/lib/json-values';
import type { Span } from '../../../shared/lib/spans';
import { SECOND, toRfc3339 } from '../../../shared/lib/time';
import type { InputFile } from '../input-files';

/**
 * A new reason or version starts a new series. Where nothing marked the old one stale, as in backfilled or forwarded
 * data, it lingers for five minutes beside its successor, so only the newest of them is asked for.
 */
const newest = (metric: string, by: string): string =>
  `(${metric} and (timestamp(${metric}) == on(${by}) group_left() max by(${by}) (timestamp(${metric}))))`;
const QUERY = [
  newest('cluster_operator_conditions', 'name, condition'),
  newest('cluster_operator_up', 'name'),
  newest('cluster_version', 'type'),
].join(' or ');
const STEP = 30 * SECOND;
/** Far below the 11,000 points a series may have. A page is halved when the server finds it too large. */
const PAGE = 720 * STEP;
const TIMEOUT_MS = 120_000;

async function ask(url: URL, authorization: string, stop?: AbortSignal): Promise<{ response: Response; text: string }> {
  const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(stop ? [stop] : [])]);
  try {
    const response = await fetch(url, { headers: authorization ? { authorization } : {}, redirect: 'manual', signal });
    return { response, text: await response.text() };
  } catch (error) {
    stop?.throwIfAborted();
    // A malformed header is quoted in its error, and this one holds the token.
    const { cause = signal.aborted ? 'it gave no answer in time' : 'the token is not valid in a header' } =
      error as Error;
    throw new UserError(`${url.origin} cannot be reached: ${errorMessage(cause)}`);
  }
}

export async function fetchPrometheusHistory(
  address: string,
  window: Span,
  scratch: string,
  signal?: AbortSignal,
): Promise<InputFile[]> {
  if (!/^https?:\/\//.test(address) || !URL.canParse(address))
    throw new UserError('--prometheus needs an http or https URL.');
  const { origin, pathname, search, username, password } = new URL(address);
  const basic = username && `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
  const token = process.env.FLAPSCOPE_PROMETHEUS_TOKEN;
  const authorization = token ? `Bearer ${token}` : basic;
  const sources: InputFile[] = [];
  // Samples lie on a fixed grid, so that fetching twice gives the same facts. Pages share their edges, so they join up.
  const end = window.to - (window.to % STEP);
  for (let from = Math.ceil(window.from / STEP) * STEP, page = PAGE; from < end;) {
    const to = Math.min(from - (from % page) + page, end);
    const url = new URL(`${pathname.replace(/\/$/, '')}/api/v1/query_range${search}`, origin);
    for (const [key, value] of Object.entries({
      query: QUERY,
      start: from / SECOND,
      end: to / SECOND,
      step: STEP / SECOND,
      // Thanos would otherwise answer with what some of its stores have.
      partial_response: false,
    }))
      url.searchParams.set(key, String(value));
    const { response, text } = await ask(url, authorization, signal);
    const answer = asObject(tryParseJson(text));
    if (!response.ok || answer.status !== 'success') {
      const cause = asString(answer.error) || (response.ok ? 'not the answer of a query API' : response.statusText);
      if (!/too many samples|maximum resolution|exceeded|limit/i.test(cause) || page < 4 * STEP) {
        const hint = [401, 403].includes(response.status) ? ' Put a token in FLAPSCOPE_PROMETHEUS_TOKEN.' : '';
        throw new UserError(`${origin} answered ${response.status}: ${cause}. Nothing was imported.${hint}`);
      }
      page = Math.floor(page / STEP / 2) * STEP;
      continue;
    }
    const file = join(scratch, `prometheus-${from}`);
    await writeFile(file, text);
    sources.push({ path: `prometheus ${toRfc3339(from)}`, file, size: text.length });
    from = to;
  }
  return sources;
}
