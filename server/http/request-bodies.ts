import busboy from 'busboy';
import type { Request } from 'express';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { UserError, errorMessage } from '../../shared/lib/errors';
import type { InputFile } from '../ingest/input-files';

const MOST_FILES = 100_000;
const MOST_OPEN = 64;

const tooLarge = (limit: number): UserError =>
  new UserError(`The request is larger than this server's limit of ${limit / 2 ** 20} MiB. Nothing was stored.`, 413);

/** Counts across all the streams that it is used on. Stopping leaves the request open, so that it can be answered. */
function limiter(request: Request, limit: number): (stream: Readable) => AsyncGenerator<Buffer> {
  if (Number(request.headers['content-length']) > limit) throw tooLarge(limit);
  let size = 0;
  return async function* (stream) {
    for await (const chunk of stream.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > limit) throw tooLarge(limit);
      yield chunk;
    }
  };
}

export async function receiveBytes(request: Request, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of limiter(request, limit)(request)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** Saves the upload as it came, still packed, under names of its own. The names that were sent are only labels. */
export async function receiveFiles(
  request: Request,
  folder: string,
  limit: number,
  name: string,
): Promise<InputFile[]> {
  const limited = limiter(request, limit);
  const save = async (stream: Readable, path: string, index: number, found: boolean): Promise<InputFile> => {
    const file = join(folder, `upload-${index}`);
    const target = createWriteStream(file);
    await pipeline(limited(stream), target);
    return { path: path.slice(-1000).toWellFormed(), file, size: target.bytesWritten, foundInFolder: found };
  };
  if (!request.is('multipart/form-data')) return [await save(request, name, 0, false)];

  const saved: Promise<InputFile>[] = [];
  let open = 0;
  try {
    await new Promise((resolve, reject) => {
      const form = busboy({
        headers: request.headers,
        preservePath: true,
        defParamCharset: 'utf8',
        limits: { files: MOST_FILES },
      });
      form.on('file', (field, stream, { filename }) => {
        // A file that was refused half way has no reader left to hear that the sender hung up.
        stream.on('error', reject);
        // Small files never push back, so without a pause each would hold a descriptor until the disk caught up.
        if (++open > MOST_OPEN) request.pause();
        const file = save(stream, filename || field, saved.length, field === 'found');
        saved.push(file);
        file.then(() => --open === MOST_OPEN && request.resume(), reject);
      });
      form.on('field', (field) =>
        reject(new UserError(`The form field "${field}" is not a file. Send text as a file, or as the raw body.`)),
      );
      form.on('filesLimit', () =>
        reject(new UserError(`An upload holds at most ${MOST_FILES} files. Send them as an archive.`, 413)),
      );
      request.on('error', (error) => form.destroy(error)).pipe(form.on('close', resolve).on('error', reject));
    });
  } catch (error) {
    request.unpipe();
    throw error instanceof UserError || (error instanceof Error && 'syscall' in error)
      ? error
      : new UserError(`The upload is not a whole multipart form: ${errorMessage(error)}`);
  }
  return Promise.all(saved);
}
