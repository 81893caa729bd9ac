import { importResultSchema, type ImportResult } from '../../shared/api/responses';
import { routeUrl } from '../../shared/api/routes';
import { credentials } from './api';

export interface Progress {
  step: string;
  done: number;
  total: number;
}

export interface Picked {
  file: Blob;
  path: string;
  /** It came with a folder. */
  found: boolean;
}

type Line = { progress?: Progress; result?: unknown; error?: string };

function lastLine(text: string): Line {
  try {
    return JSON.parse(text.trimEnd().split('\n').at(-1) ?? '') as Line;
  } catch {
    return {};
  }
}

/** Not fetch: that cannot tell how far an upload has come. */
export function upload(
  cluster: string,
  files: readonly Picked[],
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<ImportResult> {
  const form = new FormData();
  for (const { file, path, found } of files) form.append(found ? 'found' : 'file', file, path);
  const xhr = new XMLHttpRequest();
  xhr.open('POST', routeUrl('import', { cluster }));
  for (const [name, value] of Object.entries({ ...credentials(), accept: 'application/x-ndjson' }))
    xhr.setRequestHeader(name, value);
  xhr.upload.onprogress = ({ loaded, total }) => onProgress({ step: 'uploading', done: loaded, total });
  xhr.onprogress = () => {
    const { progress } = lastLine(xhr.responseText);
    if (progress) onProgress(progress);
  };
  signal.addEventListener('abort', () => xhr.abort());
  return new Promise((resolve, reject) => {
    xhr.onloadend = () => {
      const { result, error } = lastLine(xhr.responseText);
      if (result) resolve(importResultSchema.parse(result));
      else
        reject(
          new Error(
            signal.aborted
              ? 'Cancelled. Nothing was stored.'
              : (error ??
                  'The connection to the server broke. An import is stored whole or not at all, so it is safe to try again.'),
          ),
        );
    };
    xhr.send(form);
  });
}

async function filesBelow(entry: FileSystemEntry, found: boolean): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1), found }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const picked: Picked[] = [];
  // Each call gives at most a hundred entries.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return picked;
    for (const child of entries) picked.push(...(await filesBelow(child, true)));
  }
}

export const pick = (files: Iterable<File>): Picked[] =>
  [...files].map((file) => ({ file, path: file.name, found: false }));

/** Dropped files, and all that is in dropped folders. */
export async function dropped({ items, files }: DataTransfer): Promise<Picked[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some(({ isDirectory }) => isDirectory)
    ? (await Promise.all(entries.map((entry) => filesBelow(entry, false)))).flat()
    : pick(files);
}
