// Lists the selected files, uploads them, and follows their import to its end.
import { throttle } from 'es-toolkit';
import type { ImportResponseLine, ImportTarget } from '../../../shared/api/import-responses';
import { routeUrl } from '../../../shared/api/routes';
import { checkClusterName, toClusterName } from '../../../shared/domain/cluster';
import { errorMessage } from '../../../shared/lib/errors';
import { getAuthHeaders } from '../../lib/api-client';
import { parseServerJson } from '../../lib/server-text';
import { askWhatBecameOf, type ImportControls } from './ask-server';
import type { EndedStatus } from './import-status';
import type { SelectedFile, Selection } from './selected-files';

/** Without `cluster`, the data becomes a new cluster that is named after its first file. */
export type Destination = { cluster?: string; mustExist?: boolean };

const LISTING_UPDATE_MS = 100;

/** Resolves to null as soon as the user cancels, even if the disk has stopped answering. */
function listFiles(selection: Selection, { signal, onStatus }: ImportControls): Promise<SelectedFile[] | null> {
  let filesFound = 0;
  const report = throttle(() => onStatus({ state: 'listing', filesFound }), LISTING_UPDATE_MS);
  const onFileFound = (): void => {
    filesFound += 1;
    report();
  };
  const cancelled = new Promise<null>((resolve) => signal.addEventListener('abort', () => resolve(null)));
  return Promise.race([cancelled, selection.listFiles({ signal, onFileFound })]).finally(report.cancel);
}

function parseLastLine(text: string): ImportResponseLine {
  try {
    return parseServerJson(text.trimEnd().split('\n').at(-1) ?? '') as ImportResponseLine;
  } catch {
    // The line has not arrived in full.
    return {};
  }
}

/** Resolves when the connection has ended. This uses XMLHttpRequest because fetch cannot report an upload's progress. */
async function upload(url: string, files: SelectedFile[], { signal, onStatus }: ImportControls) {
  const form = new FormData();
  for (const { content, path, foundInFolder } of files) form.append(foundInFolder ? 'found' : 'file', content, path);
  const xhr = new XMLHttpRequest();
  xhr.open('POST', url);
  const headers = { ...getAuthHeaders(), accept: 'application/x-ndjson' };
  for (const [name, value] of Object.entries(headers)) xhr.setRequestHeader(name, value);
  const showUploaded = (done: number, total: number): void =>
    onStatus({ state: 'running', progress: { step: 'uploading', done, total } });
  xhr.upload.onprogress = ({ loaded, total }) => showUploaded(loaded, total);
  xhr.onprogress = () => {
    const { progress } = parseLastLine(xhr.responseText);
    if (progress) onStatus({ state: 'running', progress });
  };
  signal.addEventListener('abort', () => xhr.abort());
  showUploaded(0, 0);
  xhr.send(form);
  await new Promise((resolve) => xhr.addEventListener('loadend', resolve));
  return { httpStatus: xhr.status, ...parseLastLine(xhr.responseText) };
}

/** The server chooses the name of a new cluster as it stores it, so that data is never added to one by accident. */
function chooseCluster(
  { cluster, mustExist }: Destination,
  [first]: SelectedFile[],
): { cluster: string; target?: ImportTarget } {
  if (cluster) return { cluster, target: mustExist ? 'existing' : undefined };
  return { cluster: toClusterName(first?.path.split('/')[0] ?? ''), target: 'new' };
}

export async function sendImport(
  id: string,
  selection: Selection,
  destination: Destination,
  controls: ImportControls,
): Promise<EndedStatus> {
  try {
    if (destination.cluster) checkClusterName(destination.cluster);
    const files = await listFiles(selection, controls);
    if (!files) return { state: 'cancelled' };
    if (files.length === 0) return { state: 'failed', message: 'There were no files in what was dropped.' };
    const sentAtMs = Date.now();
    const url = routeUrl('import', { id, ...chooseCluster(destination, files) });
    const { httpStatus, result, error } = await upload(url, files, controls);
    if (result) return { state: 'stored', result, wasCancelledTooLate: false };
    // Any other error may have come from a proxy, or after the data was stored.
    if (error && httpStatus >= 400 && httpStatus < 500) return { state: 'failed', message: error };
    return await askWhatBecameOf({ id, sentAtMs, error }, controls);
  } catch (error) {
    return { state: 'failed', message: `${errorMessage(error)} Nothing was uploaded.` };
  }
}
