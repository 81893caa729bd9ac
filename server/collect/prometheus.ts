// Fetches the history of conditions and versions from Prometheus or Thanos, as files for the ordinary reader.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../shared/errors';
import { messageOf } from '../../shared/text';
import { SECOND, formatTime, type Span } from '../../shared/time';
import type { Source } from '../analysis/sources';
import { obj, str, tryJson } from '../read/values';

const QUERY = '{__name__=~"cluster_operator_conditions|cluster_operator_up|cluster_version"}';
const STEP = 30 * SECOND;
/** Far below the 11,000 points a series may have. A page is halved when the server finds it too large. */
const PAGE = 720 * STEP;
const TIMEOUT_MS = 120_000;

export async function fetchHistory(
  address: string,
  window: Span,
  scratch: string,
  token = process.env.FLAPSCOPE_PROMETHEUS_TOKEN,
): Promise<Source[]> {
  if (!/^https?:\/\//.test(address) || !URL.canParse(address))
    throw new UserError('--prometheus needs an http or https URL.');
  const { origin, pathname, search, username, password } = new URL(address);
  const basic = username && `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64')}`;
  const authorization = token ? `Bearer ${token}` : basic;
  const sources: Source[] = [];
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
    }))
      url.searchParams.set(key, String(value));
    const response = await fetch(url, {
      headers: authorization ? { authorization } : {},
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((error: Error) => {
      throw new UserError(`${origin} cannot be reached: ${messageOf(error.cause ?? error)}`);
    });
    const text = await response.text();
    if (!response.ok) {
      const cause = str(obj(tryJson(text)).error) || response.statusText;
      if (!/too many samples|maximum resolution|exceeded|limit/i.test(cause) || page < 4 * STEP)
        throw new UserError(`${origin} answered ${response.status}: ${cause}. Nothing was imported.`);
      page = Math.floor(page / STEP / 2) * STEP;
      continue;
    }
    const file = join(scratch, `prometheus-${from}`);
    await writeFile(file, text);
    sources.push({ path: `prometheus ${formatTime(from)}`, file, size: text.length });
    from = to;
  }
  return sources;
}
