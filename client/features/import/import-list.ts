// The app's imports, which outlive the page or dialog that started them, and the place in which each is shown.
import type { ImportResult } from '../../../shared/api/import-responses';
import { isRunning, type EndedStatus, type ImportStatus, type StoredStatus } from './import-status';
import type { Selection } from './selected-files';
import { sendImport, type Destination } from './send-import';

/** A part of the page that starts imports. The one that opened last gets the files that are dropped anywhere. */
export interface Importer {
  /** Whether it shows its own imports while it is open. */
  showsImports: boolean;
  getDestination: () => Destination;
  /** Called when its import is stored, unless it has closed or the user has something else to wait for or finish. */
  onStored: (result: ImportResult) => void;
}

export interface Import<Status extends ImportStatus = ImportStatus> {
  id: string;
  /** The names of its files or folders. */
  name: string;
  importer?: Importer;
  status: Status;
  cancel: () => void;
}

export interface ImportListState {
  imports: Import[];
  /** Those that are open, in the order in which they opened. */
  importers: Importer[];
  /** The cluster whose pages are open. */
  pageCluster?: string;
}

/** `crypto.randomUUID` is missing on a page that is served over plain HTTP. */
const createId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

const isShownByImporter = ({ importer }: Import, { importers }: ImportListState): boolean =>
  Boolean(importer?.showsImports && importers.includes(importer));

/** The stored imports that the open cluster's page reports. One that went to other clusters too is not among them. */
export const listPageResults = (state: ImportListState): Import<StoredStatus>[] =>
  state.imports.filter((item): item is Import<StoredStatus> => {
    const result = item.status.state === 'stored' ? item.status.result : null;
    return result?.notice === null && result.cluster === state.pageCluster && !isShownByImporter(item, state);
  });

/** The imports that neither an importer nor a cluster's page shows. */
export function listUnshownImports(state: ImportListState): Import[] {
  const pageResults: Import[] = listPageResults(state);
  return state.imports.filter((item) => !isShownByImporter(item, state) && !pageResults.includes(item));
}

export class ImportList {
  private state: ImportListState = { imports: [], importers: [] };
  private readonly listeners = new Set<() => void>();

  constructor(private readonly onDataChanged: () => void) {}

  readonly getState = (): ImportListState => this.state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Without an importer, the files become a new cluster. */
  start(selection: Selection, importer?: Importer): void {
    const [id, cancellation] = [createId(), new AbortController()];
    if (importer) this.dismissFailures(importer);
    const cancel = (): void => cancellation.abort();
    const item: Import = { id, name: selection.name, importer, status: { state: 'listing', filesFound: 0 }, cancel };
    this.update({ imports: [...this.state.imports, item] });
    const controls = { signal: cancellation.signal, onStatus: (status: ImportStatus) => this.setStatus(id, status) };
    void this.follow(item, sendImport(id, selection, importer?.getDestination() ?? {}, controls));
  }

  askAgain(item: Import): void {
    if (item.status.state === 'unknown' && item.status.askAgain) void this.follow(item, item.status.askAgain());
  }

  dismiss(dismissed: readonly Import[]): void {
    this.update({ imports: this.state.imports.filter((item) => !dismissed.some(({ id }) => id === item.id)) });
  }

  dismissPageResults(): void {
    this.dismiss(listPageResults(this.state));
  }

  /** Returns the function to call when the importer closes. */
  openImporter(importer: Importer): () => void {
    this.update({ importers: [...this.state.importers, importer] });
    return () => {
      if (importer.showsImports) this.dismissFailures(importer);
      this.update({ importers: this.state.importers.filter((other) => other !== importer) });
    };
  }

  /** Returns the function to call when the user leaves the cluster's pages. */
  openCluster(name: string): () => void {
    this.update({ pageCluster: name });
    return () => {
      this.dismissPageResults();
      this.update({ pageCluster: undefined });
    };
  }

  private async follow({ id, importer }: Import, ending: Promise<EndedStatus>): Promise<void> {
    const status = await ending;
    this.setStatus(id, status);
    if (status.state !== 'stored') return;
    this.onDataChanged();
    const { imports, importers } = this.state;
    const isUserWaiting =
      importer === importers.at(-1) && !imports.some((item) => item.importer === importer && isRunning(item.status));
    if (isUserWaiting && !status.wasCancelledTooLate) importer?.onStored(status.result);
  }

  private dismissFailures(importer: Importer): void {
    const hasFailed = ({ status }: Import): boolean => status.state === 'failed' || status.state === 'cancelled';
    this.dismiss(this.state.imports.filter((item) => item.importer === importer && hasFailed(item)));
  }

  private setStatus(id: string, status: ImportStatus): void {
    this.update({ imports: this.state.imports.map((item) => (item.id === id ? { ...item, status } : item)) });
  }

  private update(change: Partial<ImportListState>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }
}
