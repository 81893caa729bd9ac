// Uploads files to a cluster, and follows the progress of their import.
import type { ImportProgress, ImportResponseLine, ImportResult } from '../../../shared/api/import-responses';
import { routeUrl } from '../../../shared/api/routes';
import { toClusterName } from '../../../shared/domain/cluster';
import { callApi, getAuthHeaders } from '../../lib/api-client';
import type { SelectedFile } from './selected-files';

type Options = { signal: AbortSignal; onProgress: (progress: ImportProgress) => void };

const CONNECTION_LOST =
  'The connection to the server broke. An import is stored whole or not at all, so it is safe to try again.';

function parseLastLine(text: string): ImportResponseLine {
  try {
    return JSON.parse(text.trimEnd().split('\n').at(-1) ?? '') as ImportResponseLine;
  } catch {
    // The line has not arrived in full.
    return {};
  }
}

/** This uses XMLHttpRequest because fetch cannot report the progress of an upload. */
export async function sendImport(cluster: string, files: SelectedFile[], options: Options): Promise<ImportResult> {
  const { signal, onProgress } = options;
  const form = new FormData();
  for (const { content, path, foundInFolder } of files) form.append(foundInFolder ? 'found' : 'file', content, path);
  const xhr = new XMLHttpRequest();
  xhr.open('POST', routeUrl('import', { cluster }));
  const headers = { ...getAuthHeaders(), accept: 'application/x-ndjson' };
  for (const [name, value] of Object.entries(headers)) xhr.setRequestHeader(name, value);
  xhr.upload.onprogress = ({ loaded, total }) => onProgress({ step: 'uploading', done: loaded, total });
  xhr.onprogress = () => {
    const { progress } = parseLastLine(xhr.responseText);
    if (progress) onProgress(progress);
  };
  signal.addEventListener('abort', () => xhr.abort());
  xhr.send(form);
  await new Promise((resolve) => xhr.addEventListener('loadend', resolve));
  const { result, error = CONNECTION_LOST } = parseLastLine(xhr.responseText);
  if (result) return result;
  throw new Error(signal.aborted ? 'Cancelled. Nothing was stored.' : error);
}

/** Leaves room for a number within the 128 characters of a cluster's name. */
const MAX_NAME_STEM_CHARS = 120;
/** The end of a window that holds no data, so that asking for it is quick. */
const BEFORE_ALL_DATA = '1971-01-01T00:00:00Z';

/** A name after the first file that no cluster has or had, so that data is never added to a cluster by accident. */
export async function findUnusedName(files: SelectedFile[]): Promise<string> {
  const preferredName = toClusterName(files[0]?.path.split('/')[0] ?? '');
  const isTaken = (cluster: string) => callApi('rates', { cluster, to: BEFORE_ALL_DATA }).then(Boolean, () => false);
  let name = preferredName;
  for (let suffix = 2; await isTaken(name); suffix++) name = `${preferredName.slice(0, MAX_NAME_STEM_CHARS)}-${suffix}`;
  return name;
}
