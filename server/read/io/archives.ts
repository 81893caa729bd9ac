// Lists the entries of tar and zip archives. Names are only labels: nothing is written under them, no link is followed.
import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import type { Entry, Options, ZipFile } from 'yauzl';
import type { Bytes } from './bytes';

const MAX_NAME_LENGTH = 1000;
const LEADING_SLASH = /^\.?\//;
/** The Unix file type of a symbolic link, which zip keeps in the top four bits of an entry's attributes. */
const SYMLINK_TYPE = 0xa;

export interface ArchiveEntry {
  name: string;
  /** Null for a link or a device. It can be read only until the next entry is asked for. */
  content: Bytes | null;
  isCompressed: boolean;
}

const normalizeName = (name: string): string => name.slice(-MAX_NAME_LENGTH).replace(LEADING_SLASH, '');

export async function* listTarEntries(bytes: Bytes): AsyncGenerator<ArchiveEntry> {
  const extract = (await import('tar-stream')).default.extract();
  // The loop below throws the same error.
  pipeline(bytes, extract).catch(() => undefined);
  for await (const entry of extract) {
    const { name, type } = entry.header;
    const chunks = entry[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
    // This iterator has no `return`, so that a reader that stops early does not destroy the archive's stream.
    const content = type === 'file' ? { [Symbol.asyncIterator]: () => ({ next: () => chunks.next() }) } : null;
    if (type !== 'directory') yield { name: normalizeName(name), content, isCompressed: false };
    while (!(await chunks.next()).done);
  }
}

/** A zip's index is at its end, so it is the one format that has to be copied to disk. */
export async function* listZipEntries(bytes: Bytes, scratchFolder: string): AsyncGenerator<ArchiveEntry> {
  const file = join(scratchFolder, randomUUID());
  await pipeline(bytes, createWriteStream(file));
  const openZip = promisify<string, Options, ZipFile>((await import('yauzl')).default.open);
  const zip = await openZip(file, { lazyEntries: true, autoClose: false, decodeStrings: false });
  const nextEntry = (): Promise<Entry | undefined> =>
    new Promise((resolve, reject) => {
      for (const event of ['entry', 'end', 'error']) zip.removeAllListeners(event);
      zip.on('entry', resolve).on('end', resolve).on('error', reject).readEntry();
    });
  // An entry is opened only when it is read, so one that is encrypted or packed in an unknown way fails alone.
  async function* readEntry(entry: Entry): AsyncGenerator<Buffer> {
    yield* await promisify<Entry, Readable>(zip.openReadStream.bind(zip))(entry);
  }
  try {
    for (let entry = await nextEntry(); entry; entry = await nextEntry()) {
      const name = entry.fileNameRaw.toString().replaceAll('\\', '/');
      const content = entry.externalFileAttributes >>> 28 === SYMLINK_TYPE ? null : readEntry(entry);
      if (!content || !name.endsWith('/')) yield { name: normalizeName(name), content, isCompressed: true };
      await content?.return(undefined);
    }
  } finally {
    zip.close();
    await rm(file);
  }
}
