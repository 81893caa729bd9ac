// Lists and downloads the objects of a public bucket: https://cloud.google.com/storage/docs/json_api/v1/objects
import { appendFileSync, closeSync, openSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { formatNumber } from '../../../shared/format/values';
import { tryParseJson } from '../../../shared/lib/json-values';
import { crc32c, formatCrc32c } from './crc32c';
import { RequestFailure, type StorageConnection, type StorageResponse } from './storage-connection';

/** `size` and `crc32c` are those of the bytes as they are stored, which are compressed if the encoding is gzip. */
const objectSchema = z.object({
  name: z.string(),
  size: z.coerce.number().int().nonnegative(),
  generation: z.coerce.string().optional(),
  crc32c: z.string().optional(),
  contentEncoding: z.string().optional(),
});
/** A page may have no items and still not be the last. */
const pageSchema = z.object({ items: z.array(objectSchema).default([]), nextPageToken: z.string().optional() });

export type StoredObject = z.infer<typeof objectSchema> & { bucket: string };

const LISTED_FIELDS = `nextPageToken,items(${Object.keys(objectSchema.shape).join(',')})`;
const CONTENT_RANGE = /^bytes (\d+)-/;

/** `URLSearchParams` would write a space as `+`. Parameters without a value are left out. */
const formatQuery = (parameters: Record<string, string | undefined>): string =>
  Object.entries(parameters)
    .flatMap(([name, value]) => (value ? `${name}=${encodeURIComponent(value)}` : []))
    .join('&');

async function readPage({ body }: StorageResponse): Promise<z.infer<typeof pageSchema>> {
  const { success, data: page } = pageSchema.safeParse(tryParseJson(await text(body)));
  if (success) return page;
  throw new RequestFailure('the answer was not a list of objects', { isTransient: false });
}

export async function listObjects(
  connection: StorageConnection,
  bucket: string,
  prefix: string,
): Promise<StoredObject[]> {
  const objects: StoredObject[] = [];
  const usedTokens = new Set<string | undefined>();
  let pageToken: string | undefined;
  do {
    if (usedTokens.has(pageToken)) throw new RequestFailure('the list repeats a page', { isTransient: false });
    usedTokens.add(pageToken);
    const path = `b/${bucket}/o?${formatQuery({ prefix, pageToken, fields: LISTED_FIELDS })}`;
    const page = await connection.retry(() => connection.get(path, {}, readPage));
    for (const item of page.items) objects.push({ ...item, bucket });
    pageToken = page.nextPageToken;
  } while (pageToken);
  return objects;
}

/**
 * Saves an object as it is stored, because the readers unpack gzip themselves. Unless a request accepts gzip, Cloud
 * Storage unpacks such an object, and then ignores `Range` and has no checksum for what it sends:
 * https://cloud.google.com/storage/docs/transcoding
 */
class Download {
  /** How many bytes the file has. */
  private size = 0;
  private checksum = 0;
  /** The file has the beginning of the stored bytes, so the next attempt needs only the rest. */
  private canResume = false;
  private readonly storedEncoding: string;

  constructor(
    private readonly connection: StorageConnection,
    private readonly object: StoredObject,
    private readonly file: string,
    private readonly onProgress: (bytes: number) => void,
  ) {
    this.storedEncoding = object.contentEncoding || 'identity';
  }

  async run(): Promise<number> {
    const { connection, object } = this;
    // With the generation, the parts of a resumed download cannot come from two versions of the object.
    const query = formatQuery({ alt: 'media', generation: object.generation });
    const path = `b/${object.bucket}/o/${encodeURIComponent(object.name)}?${query}`;
    const attempt = (): Promise<void> => {
      const offset = this.canResume && this.size < object.size ? this.size : 0;
      const headers = { 'accept-encoding': this.storedEncoding, ...(offset > 0 && { range: `bytes=${offset}-` }) };
      return connection.get(path, headers, (response) => this.save(response));
    };
    await connection.retry(attempt, () => (this.canResume ? this.size : 0));
    return this.size;
  }

  private async save({ status, headers, body }: StorageResponse): Promise<void> {
    // A proxy may drop the request's headers, and get the whole object, or an unpacked one.
    const isAsStored = (headers['content-encoding'] || 'identity') === this.storedEncoding;
    const isRest = status === 206;
    const firstByte = Number(CONTENT_RANGE.exec(headers['content-range'] ?? '')?.[1]);
    if (isRest && !(isAsStored && firstByte === this.size)) this.discard('another part came than was asked for');
    if (!isRest) [this.size, this.checksum] = [0, 0];
    this.canResume = isAsStored;
    // Node drops the bytes that are waiting when a connection breaks. With synchronous writes, none are.
    const target = openSync(this.file, isRest ? 'a' : 'w');
    try {
      for await (const chunk of body) {
        if (isAsStored && this.size + chunk.length > this.object.size) this.discard('more bytes came than are listed');
        appendFileSync(target, chunk);
        this.size += chunk.length;
        this.checksum = crc32c(chunk, this.checksum);
        this.onProgress(Math.min(this.size, this.object.size));
      }
    } finally {
      closeSync(target);
    }
    if (isAsStored) this.verify();
  }

  private verify(): void {
    const { size, crc32c: listedChecksum } = this.object;
    if (this.size < size) {
      const cause = `only ${formatNumber(this.size)} of ${formatNumber(size)} bytes came`;
      throw new RequestFailure(cause, { isTransient: true });
    }
    if (listedChecksum && listedChecksum !== formatCrc32c(this.checksum)) this.discard('its checksum is wrong');
  }

  /** Fails this attempt, and has the next one begin at the first byte. */
  private discard(cause: string): never {
    this.canResume = false;
    throw new RequestFailure(cause, { isTransient: true });
  }
}

/** Returns the size of the file. `onProgress` gets how much of the listed size has arrived, which a retry may lower. */
export const downloadObject = (
  connection: StorageConnection,
  object: StoredObject,
  file: string,
  onProgress: (bytes: number) => void,
): Promise<number> => new Download(connection, object, file, onProgress).run();
