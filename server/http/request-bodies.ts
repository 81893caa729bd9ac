// Receives a request's body within a size limit: as JSON, or as files on disk.
import busboy from 'busboy';
import type { Request } from 'express';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { UserError, errorMessage, isSystemError } from '../../shared/lib/errors';
import type { InputFile } from '../ingest/input-files';

const MIB = 2 ** 20;
const MAX_JSON_BYTES = MIB;
const MAX_FILES = 100_000;
const MAX_OPEN_FILES = 64;
const MAX_PATH_CHARACTERS = 1000;

/** Limits the total size of all the streams that it is applied to. The request stays open, so that it can get a 413. */
export function createSizeLimiter(request: Request, maxBytes: number): (stream: Readable) => AsyncGenerator<Buffer> {
  const tooLarge = `The request is larger than this server's limit of ${maxBytes / MIB} MiB. Nothing was stored.`;
  if (Number(request.headers['content-length']) > maxBytes) throw new UserError(tooLarge, 413);
  let totalBytes = 0;
  return async function* (stream) {
    for await (const chunk of stream.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      totalBytes += chunk.length;
      if (totalBytes > maxBytes) throw new UserError(tooLarge, 413);
      yield chunk;
    }
  };
}

async function receiveBytes(request: Request, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of createSizeLimiter(request, maxBytes)(request)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** Returns undefined for malformed JSON, which the route's schema then rejects. */
export const receiveJson = async (request: Request): Promise<unknown> =>
  new Response(String(await receiveBytes(request, MAX_JSON_BYTES))).json().catch(() => undefined);

/** Throws if the signal is aborted already. A later abort ends the upload, even if its sender has stalled. */
export function stopReceivingOnAbort(request: Request, signal: AbortSignal): void {
  signal.throwIfAborted();
  signal.addEventListener('abort', () => {
    if (request.complete) return;
    const reason = signal.reason as Error;
    const disconnect = () => request.destroy(reason);
    // Whoever cancels an upload knows why it ends, but a sender that was silent for too long has to be told.
    if (reason instanceof UserError && reason.status === 408)
      request.res?.on('close', disconnect).status(408).set('Connection', 'close').json({ error: reason.message });
    else disconnect();
  });
}

/** Saves a form's files, or a raw body, without unpacking. The sender's file names are labels, never paths on disk. */
export async function receiveFiles(
  request: Request,
  folder: string,
  maxBytes: number,
  rawBodyName: string,
): Promise<InputFile[]> {
  const limitSize = createSizeLimiter(request, maxBytes);
  const savedFiles: Promise<InputFile>[] = [];
  const saveFile = async (stream: Readable, name: string, foundInFolder: boolean): Promise<InputFile> => {
    const file = join(folder, `upload-${savedFiles.length}`);
    const target = createWriteStream(file);
    await pipeline(limitSize(stream), target);
    return { path: name.slice(-MAX_PATH_CHARACTERS).toWellFormed(), file, size: target.bytesWritten, foundInFolder };
  };
  if (!request.is('multipart/form-data')) return [await saveFile(request, rawBodyName, false)];

  let openFiles = 0;
  await new Promise((resolve, reject) => {
    const limits = { files: MAX_FILES };
    const form = busboy({ headers: request.headers, preservePath: true, defParamCharset: 'utf8', limits });
    form.on('file', (field, stream, { filename }) => {
      // Once a file has been refused half way, nothing else handles the error of a sender that disconnects.
      stream.on('error', reject);
      // Small files cause no backpressure, so without a pause each would hold a descriptor until the disk caught up.
      openFiles += 1;
      if (openFiles > MAX_OPEN_FILES) request.pause();
      // The field name "found" marks a file that the user did not pick, but that was in a folder they picked.
      const savedFile = saveFile(stream, filename || field, field === 'found');
      savedFiles.push(savedFile);
      savedFile.then(() => {
        openFiles -= 1;
        if (openFiles === MAX_OPEN_FILES) request.resume();
      }, reject);
    });
    form.on('field', (field) =>
      reject(new UserError(`The form field "${field}" is not a file. Send text as a file, or as the raw body.`)),
    );
    form.on('filesLimit', () =>
      reject(new UserError(`An upload holds at most ${MAX_FILES} files. Send them as an archive.`, 413)),
    );
    request.on('error', (error) => form.destroy(error)).pipe(form.on('close', resolve).on('error', reject));
  }).catch((error: unknown) => {
    request.unpipe();
    // A failed system call, as on a full disk, is not the sender's fault.
    if (error instanceof UserError || isSystemError(error)) throw error;
    throw new UserError(`The upload is not a whole multipart form: ${errorMessage(error)}`);
  });
  return Promise.all(savedFiles);
}
