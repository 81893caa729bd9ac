// The store that one process owns and may change, kept in an embedded DuckDB.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { ClusterRecord } from '../../shared/domain/cluster';
import type { InputSummary, Labels } from '../../shared/domain/report';
import { UserError } from '../../shared/lib/errors';
import { hash } from '../../shared/lib/hash';
import { wallClock } from '../../shared/lib/time';
import { DATABASE_FILE_NAME, openDatabase } from './database-file';
import type { DuckDb, Query } from './duckdb';
import { loadSpools, type AddedCounts } from './load-spools';
import { MIGRATIONS, TABLES } from './schema';
import type { SpoolFiles } from './spool';
import { Store, type CachedResult } from './store';

export interface CommitContents {
  spools: SpoolFiles[];
  inputs: InputSummary[];
  /** Labels that were found in the data. Unlike `labels`, they never replace one that the cluster has. */
  foundLabels: Labels;
  labels: Labels;
  /** The data comes from a watch, a webhook or a followed log, so retention may delete it. */
  live: boolean;
  signal?: AbortSignal;
}

export class EmbeddedStore extends Store {
  override readonly readOnly = false;

  private constructor(readonly db: DuckDb) {
    super(db);
  }

  static async open(folder: string, migrations = MIGRATIONS): Promise<EmbeddedStore> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return new EmbeddedStore(await openDatabase(join(folder, DATABASE_FILE_NAME), migrations));
  }

  /** Opens a store in memory, which spills into the folder `scratch` when it grows large. */
  static async temporary(scratch: string): Promise<EmbeddedStore> {
    return new EmbeddedStore(await openDatabase(':memory:', MIGRATIONS, { temp_directory: join(scratch, 'spill') }));
  }

  /** Adds one batch to a cluster, which is created if necessary. It is atomic, and durable once it returns. */
  commit(name: string, contents: CommitContents): Promise<{ cluster: ClusterRecord } & AddedCounts> {
    const { spools, inputs, live } = contents;
    return this.db.transaction(async (query, discard) => {
      const existing = await this.findCluster(name);
      const before = existing ?? createClusterRecord(name, live);
      const revision = before.revision + 1;
      const added = await loadSpools(query, { cluster: before.key, batch: revision, live }, spools);
      const labels = { ...contents.foundLabels, ...before.labels, ...contents.labels };
      contents.signal?.throwIfAborted();
      const hasNewData = added.writes + added.facts > 0 || !existing;
      if (!hasNewData && Object.entries(labels).every(([key, value]) => before.labels[key] === value)) {
        discard();
        return { cluster: before, ...added };
      }
      const cluster = { ...before, labels, live: before.live || live, revision };
      if (hasNewData && inputs.length > 0) await saveInputs(query, cluster.key, contents);
      await saveCluster(query, cluster);
      return { cluster, ...added };
    });
  }

  /** Replaces a cluster's record, which holds its name, labels and pins, by what `change` returns. */
  updateCluster(name: string, change: (old: ClusterRecord) => ClusterRecord | Promise<ClusterRecord>): Promise<void> {
    return this.db.transaction(async (query) => {
      const cluster = await this.findCluster(name);
      if (!cluster) throw new UserError(`There is no cluster "${name}".`, 404);
      await saveCluster(query, await change(cluster));
    });
  }

  deleteCluster(cluster: string): Promise<void> {
    return this.db.transaction(async (query) => {
      for (const table of TABLES) await query(`DELETE FROM ${table} WHERE cluster = ?`, [cluster]);
    });
  }

  override saveCachedResult({ cluster, name, stamp, body }: CachedResult): Promise<void> {
    // Selecting from `clusters` inserts nothing if the cluster has been deleted in the meantime.
    const insert = 'INSERT INTO derived SELECT cluster, $name, $stamp, $body FROM clusters WHERE cluster = $cluster';
    return this.db.transaction(async (query) => {
      await query('DELETE FROM derived WHERE cluster = ? AND name = ?', [cluster, name]);
      await query(insert, { cluster, name, stamp, body });
    });
  }
}

function createClusterRecord(name: string, live: boolean): ClusterRecord {
  const now = wallClock();
  return { key: name, name, names: [name], labels: {}, created: now, epoch: now, revision: 0, live, pins: [] };
}

async function saveInputs(query: Query, cluster: string, { inputs, live }: CommitContents): Promise<void> {
  const rows = inputs.map((input) => {
    const body = JSON.stringify(input);
    // A live source is identified by its path, so that it has one row, which each batch replaces.
    return { id: hash(live ? input.path : body), body };
  });
  const newRows = `(SELECT DISTINCT ON (id) *
    FROM (SELECT unnest(from_json($rows, '[{"id":"BIGINT","body":"VARCHAR"}]'), recursive := true)))`;
  const values = { cluster, rows: JSON.stringify(rows) };
  await query(`DELETE FROM inputs WHERE cluster = $cluster AND id IN (SELECT id FROM ${newRows})`, values);
  await query(`INSERT INTO inputs SELECT $cluster, id, body FROM ${newRows}`, values);
}

export async function saveCluster(query: Query, cluster: ClusterRecord): Promise<void> {
  await query('DELETE FROM clusters WHERE cluster = ?', [cluster.key]);
  await query('INSERT INTO clusters VALUES (?, ?)', [cluster.key, JSON.stringify(cluster)]);
}
