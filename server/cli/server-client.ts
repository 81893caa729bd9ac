// Calls the HTTP API of a running Flapscope server on behalf of a command.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import type { ImportResponseLine } from '../../shared/api/import-responses';
import { ROUTES, routeUrl, type RouteName, type UrlParams } from '../../shared/api/routes';
import { reportSchema, type Report } from '../../shared/domain/report';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { asObject, asString, tryParseJson } from '../../shared/lib/json-values';
import { toRfc3339, toRfc3339OrNull, type Span } from '../../shared/lib/time';
import type { ImportOptions, ProgressListener } from '../ingest/import-files';
import { sumFileSizes, type InputFile } from '../ingest/input-files';

type RequestBody = AsyncIterable<Buffer | string>;
/** `search` is a query string with its question mark. */
type RequestOptions = { body?: RequestBody; headers?: Record<string, string>; search?: string };

/** This does not use `fetch`, which gives up after five minutes. A large import may take longer to answer. */
export async function callServer(serverUrl: string, route: RouteName, params: UrlParams, options: RequestOptions = {}) {
  const { body, search = '' } = options;
  const url = new URL(serverUrl.replace(/\/+$/, '') + routeUrl(route, params) + search);
  const headers = { ...options.headers };
  if (process.env.FLAPSCOPE_TOKEN) headers.authorization = `Bearer ${process.env.FLAPSCOPE_TOKEN}`;
  const transport = url.protocol === 'https:' ? https : http;
  const request = transport.request(url, { method: ROUTES[route].method, headers });
  // Errors are reported where the response is awaited or read. Without a listener, a late one would end the process.
  request.on('error', () => undefined);
  if (body) pipeline(body, request, () => undefined);
  else request.end();
  const [response] = (await once(request, 'response').catch((error: unknown) => {
    throw new UserError(`${url.origin} cannot be reached: ${errorMessage(error)}`);
  })) as [http.IncomingMessage];
  if (response.statusCode === 200) return response;
  const answer = asObject(tryParseJson(await text(response)));
  const message = asString(answer.error) || `${url.origin} answered ${response.statusCode}.`;
  request.destroy();
  // The disk that is full is the server's, and not this machine's.
  if (response.statusCode === 507) throw new UserError(`${url.origin}: ${message}`);
  throw new UserError(response.statusCode === 401 ? `${message} Put it in FLAPSCOPE_TOKEN.` : message);
}

export async function fetchReport(serverUrl: string, cluster: string, window?: Span): Promise<Report> {
  const params = { cluster, from: window && toRfc3339(window.from), to: window && toRfc3339(window.to) };
  return reportSchema.parse(await json(await callServer(serverUrl, 'report', params)));
}

/** Streams the files as multipart/form-data. The field name tells the server whether a file was found in a folder. */
async function* encodeForm(inputFiles: InputFile[], boundary: string, onProgress?: ProgressListener): RequestBody {
  const total = sumFileSizes(inputFiles);
  let done = 0;
  for (const { path, file, data, foundInFolder } of inputFiles) {
    // RFC 5987 forbids four characters in `filename*` that `encodeURIComponent` leaves as they are.
    const name = encodeURIComponent(path).replace(/['()*]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
    const disposition = `form-data; name="${foundInFolder ? 'found' : 'file'}"; filename*=UTF-8''${name}`;
    yield `--${boundary}\r\nContent-Disposition: ${disposition}\r\nContent-Type: application/octet-stream\r\n\r\n`;
    // A symbolic link is sent as an empty file, so that it is counted. Only it has `data`; standard input has no `file`.
    if (!data) {
      for await (const chunk of (file ? createReadStream(file) : process.stdin) as AsyncIterable<Buffer>) {
        done += chunk.length;
        onProgress?.({ step: 'uploading', done, total });
        yield chunk;
      }
    }
    yield '\r\n';
  }
  yield `--${boundary}--\r\n`;
}

export async function uploadFiles(serverUrl: string, cluster: string, inputFiles: InputFile[], options: ImportOptions) {
  const { labels = {}, at, capturedAt, onProgress } = options;
  const query = new URLSearchParams(Object.entries(labels).map(([key, value]) => ['label', `${key}=${value}`]));
  query.set('at', toRfc3339OrNull(at) ?? '');
  query.set('capturedAt', toRfc3339OrNull(capturedAt) ?? '');
  const boundary = randomUUID();
  const body = encodeForm(inputFiles, boundary, onProgress);
  const headers = { accept: 'application/x-ndjson', 'content-type': `multipart/form-data; boundary=${boundary}` };
  const response = await callServer(serverUrl, 'import', { cluster }, { body, headers, search: `?${query}` }).catch(
    (error: unknown) => {
      // A pipe that is silent would keep the command running after the server has refused it.
      if (inputFiles.some(({ file, data }) => !file && !data)) process.stdin.destroy();
      throw error;
    },
  );
  try {
    for await (const line of createInterface({ input: response })) {
      const { progress, result, error } = JSON.parse(line) as ImportResponseLine;
      // A server of the first release does not list `clusters`.
      if (result) return { ...result, clusters: result.clusters ?? [{ name: result.cluster, added: result.added }] };
      if (error) throw new UserError(error);
      if (progress) onProgress?.(progress);
    }
  } catch (error) {
    // Any other error means that the connection broke, which is reported below.
    if (error instanceof UserError) throw error;
  }
  throw new UserError('The server went away during the import. It is stored whole or not at all, and safe to repeat.');
}
