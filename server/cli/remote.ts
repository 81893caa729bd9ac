// The command line as a client of a running server.
import { sum } from 'es-toolkit';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import type { ImportResult } from '../../shared/api/responses';
import { ROUTES, routeUrl, type RouteName, type UrlParams } from '../../shared/api/routes';
import { reportSchema, type Report } from '../../shared/domain/report';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { asObject, asString, tryParseJson } from '../../shared/lib/json-values';
import type { Span } from '../../shared/lib/spans';
import { toRfc3339OrNull } from '../../shared/lib/time';
import type { ImportOptions, ImportProgress } from '../ingest/import-files';
import type { InputFile } from '../ingest/input-files';

/** Where a server notes its address, so that commands on its store can go through it. */
export const addressFile = (data: string): string => join(data, 'server.json');

export async function serverOf(data: string): Promise<string | undefined> {
  return asString(asObject(tryParseJson(await readFile(addressFile(data), 'utf8').catch(() => ''))).url) || undefined;
}

interface Sending {
  body?: AsyncIterable<Buffer | string>;
  headers?: Record<string, string>;
  search?: string;
  signal?: AbortSignal;
}

/** Not fetch: that gives up on an answer that takes five minutes, as a large import's may. */
export async function call(
  server: string,
  name: RouteName,
  params: UrlParams,
  { body, headers, search = '', signal }: Sending = {},
): Promise<http.IncomingMessage> {
  const url = new URL(server.replace(/\/+$/, '') + routeUrl(name, params) + search);
  const token = process.env.FLAPSCOPE_TOKEN;
  const options = {
    method: ROUTES[name].method,
    signal,
    headers: { ...headers, ...(token ? { authorization: `Bearer ${token}` } : {}) },
  };
  const request = (url.protocol === 'https:' ? https : http).request(url, options).on('error', () => undefined);
  if (body) pipeline(body, request, () => undefined);
  else request.end();
  const [response] = (await once(request, 'response').catch((error: unknown) => {
    throw signal?.aborted ? signal.reason : new UserError(`${url.origin} cannot be reached: ${errorMessage(error)}`);
  })) as [http.IncomingMessage];
  if (response.statusCode === 200) return response;
  const cause =
    asString(asObject(tryParseJson(await text(response))).error) || `${url.origin} answered ${response.statusCode}.`;
  request.destroy();
  throw new UserError(response.statusCode === 401 ? `${cause} Put it in FLAPSCOPE_TOKEN.` : cause);
}

export async function fetchReport(server: string, cluster: string, window?: Span): Promise<Report> {
  return reportSchema.parse(
    await json(
      await call(server, 'report', {
        cluster,
        from: toRfc3339OrNull(window?.from) ?? undefined,
        to: toRfc3339OrNull(window?.to) ?? undefined,
      }),
    ),
  );
}

export async function uploadSources(
  server: string,
  cluster: string,
  sources: readonly InputFile[],
  { labels = {}, at, signal, onProgress }: ImportOptions,
): Promise<ImportResult> {
  const boundary = randomUUID();
  const progress = { step: 'uploading' as const, done: 0, total: sum(sources.map(({ size }) => size)) };
  async function* form(): AsyncIterable<Buffer | string> {
    for (const { path, file, data, foundInFolder: found } of sources) {
      const name = encodeURIComponent(path).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
      yield `--${boundary}\r\nContent-Disposition: form-data; name="${found ? 'found' : 'file'}"; filename*=UTF-8''${name}\r\nContent-Type: application/octet-stream\r\n\r\n`;
      for await (const chunk of (data ? [] : file ? createReadStream(file) : process.stdin) as AsyncIterable<Buffer>) {
        onProgress?.({ ...progress, done: (progress.done += chunk.length) });
        yield chunk;
      }
      yield '\r\n';
    }
    yield `--${boundary}--\r\n`;
  }
  const query = new URLSearchParams([
    ...Object.entries(labels).map((pair) => ['label', pair.join('=')]),
    ['at', toRfc3339OrNull(at) ?? ''],
  ]);
  const headers = { accept: 'application/x-ndjson', 'content-type': `multipart/form-data; boundary=${boundary}` };
  const response = await call(server, 'import', { cluster }, { body: form(), headers, search: `?${query}`, signal });
  try {
    for await (const line of createInterface({ input: response })) {
      const {
        progress: told,
        result,
        error,
      } = JSON.parse(line) as { progress?: ImportProgress; result?: ImportResult; error?: string };
      if (result) return result;
      if (error) throw new UserError(error);
      if (told) onProgress?.(told);
    }
  } catch (error) {
    if (error instanceof UserError) throw error;
  }
  signal?.throwIfAborted();
  throw new UserError('The server went away during the import. It is stored whole or not at all, and safe to repeat.');
}
