// A stand-in for the parts of Cloud Storage's JSON API that list and download public objects.
import { createServer } from 'node:http';
import { gunzipSync, gzipSync } from 'node:zlib';
import { crc32c, formatCrc32c } from '../../server/ingest/prow/crc32c';
import { listenOnLoopback } from './loopback-servers';

const PAGE_SIZE = 4;
const GENERATION = '1700000000000001';

/** Stores files as Prow does: one whose name ends in `.gz` loses that ending, and gets the gzip encoding. */
export const toRunObjects = (folder, files) =>
  Object.entries(files).map(([path, content]) =>
    path.endsWith('.gz')
      ? { name: `${folder}/${path.slice(0, -'.gz'.length)}`, bytes: gzipSync(content), contentEncoding: 'gzip' }
      : { name: `${folder}/${path}`, bytes: Buffer.from(content) },
  );

export const refuse = (response, code, headers = {}) =>
  response.writeHead(code, headers).end(JSON.stringify({ error: { code, message: `Refused with ${code}` } }));

/** Every second page is empty, which the API allows. A token has characters that must be encoded. */
function list(objects, query, response) {
  const matching = objects.filter(({ name }) => name.startsWith(query.get('prefix')));
  const page = Number(query.get('pageToken')?.replace('a+b/c=&', '') ?? 0);
  const start = Math.ceil(page / 2) * PAGE_SIZE;
  const own = page % 2 ? [] : matching.slice(start, start + PAGE_SIZE);
  const items = own.map(({ name, bytes, contentEncoding }) => ({
    name,
    size: String(bytes.length),
    generation: GENERATION,
    crc32c: formatCrc32c(crc32c(bytes)),
    contentEncoding,
  }));
  const nextPageToken = start + own.length < matching.length ? `a+b/c=&${page + 1}` : undefined;
  response.end(JSON.stringify({ items: items.length > 0 ? items : undefined, nextPageToken }));
}

function download({ bytes, contentEncoding }, { headers }, response) {
  // Decompressive transcoding ignores a range, and gives neither an encoding nor a length.
  if (contentEncoding && !headers['accept-encoding']?.includes('gzip'))
    return response.writeHead(200, { 'transfer-encoding': 'chunked' }).end(gunzipSync(bytes));
  if (contentEncoding) response.setHeader('content-encoding', contentEncoding);
  const start = Number(/^bytes=(\d+)-$/.exec(headers.range ?? '')?.[1] ?? 0);
  if (start === 0) return response.end(bytes);
  if (start >= bytes.length) return refuse(response, 416);
  const range = `bytes ${start}-${bytes.length - 1}/${bytes.length}`;
  response.writeHead(206, { 'content-range': range }).end(bytes.subarray(start));
}

/**
 * `buckets` has each bucket's objects, or the status with which it refuses. A test may set `intercept`, which has
 * answered a request itself if it returns a true value. `requests` lists them all; a listing has no `name`.
 */
export async function startCloudStorage(buckets, server = createServer()) {
  const storage = { requests: [], intercept: undefined, host: '', port: 0 };
  server.on('request', (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, 'http://127.0.0.1');
    const [, bucket, encodedName] = /^\/storage\/v1\/b\/([^/]+)\/o(?:\/([^/]+))?$/.exec(pathname) ?? [];
    const name = encodedName && decodeURIComponent(encodedName);
    storage.requests.push({ bucket, name, range: request.headers.range });
    const objects = buckets[bucket] ?? 404;
    if (typeof objects === 'number') return refuse(response, objects);
    const object = objects.find((candidate) => candidate.name === name);
    if (storage.intercept?.({ object, request, response })) return;
    if (!name) return list(objects, query, response);
    if (!object || query.get('alt') !== 'media' || query.get('generation') !== GENERATION) return refuse(response, 404);
    download(object, request, response);
  });
  storage.port = await listenOnLoopback(server);
  storage.host = `127.0.0.1:${storage.port}`;
  return storage;
}
