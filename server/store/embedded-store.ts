// The store that one process owns and may change.
import { existsSync, statSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { ClusterRecord } from '../../shared/domain/cluster';
import type { InputSummary, Labels } from '../../shared/domain/report';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { hash } from '../../shared/lib/hash';
import { wallClock } from '../../shared/lib/time';
import { DuckDb, type Query } from './duckdb';
import { load } from './load';
import { MIGRATIONS, TABLES } from './schema';
import type { SpoolFiles } from './spool';
import { Store, type CachedResult } from './store';

export class StoreLockedError extends UserError {}

export interface CommitContents {
  spools: SpoolFiles[];
  inputs: InputSummary[];
  /** Read from the data: they never replace a label that is there. */
  foundLabels: Labels;
  labels: Labels;
  live: boolean;
  signal?: AbortSignal;
}

export async function formatOf(db: DuckDb): Promise<number> {
  const [table] = await db.query(`SELECT 1 FROM duckdb_tables() WHERE table_name = 'meta'`);
  return table ? ((await db.query<{ format: number }>('SELECT format FROM meta'))[0]?.format ?? 0) : 0;
}

export async function openFile(
  file: string,
  migrations: readonly string[],
  settings: Record<string, string> = {},
): Promise<DuckDb> {
  // A first start on a full disk leaves an empty file, which DuckDB would refuse for ever.
  if (statSync(file, { throwIfNoEntry: false })?.size === 0) await rm(file);
  // Opening for writing would already change the file, so the format is first checked read-only.
  const reader = existsSync(file) ? new DuckDb(file, { access_mode: 'READ_ONLY' }) : null;
  const db = new DuckDb(file, settings);
  try {
    const format = reader ? await formatOf(reader).finally(() => reader.close()) : 0;
    if (format > migrations.length) {
      throw new UserError(
        `${file} has format ${format}, and this Flapscope reads up to ${migrations.length}. It was not changed; use a newer Flapscope.`,
      );
    }
    await db.transaction(async (query) => {
      if (format === migrations.length) return;
      await query(
        `${migrations.slice(format).join(';')}; CREATE OR REPLACE TABLE meta AS SELECT ${migrations.length} AS format`,
      );
    });
    return db;
  } catch (error) {
    await db.close();
    if (/Could not set lock|used by another process/.test(errorMessage(error)))
      throw new StoreLockedError(`${file} is in use by another Flapscope process.`);
    throw error instanceof UserError
      ? error
      : new UserError(`${file} cannot be opened as a store: ${errorMessage(error)}`);
  }
}

export class EmbeddedStore extends Store {
  override readonly readOnly = false;

  private constructor(readonly db: DuckDb) {
    super(db);
  }

  static async open(folder: string, migrations = MIGRATIONS): Promise<EmbeddedStore> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return new EmbeddedStore(await openFile(join(folder, 'flapscope.duckdb'), migrations));
  }

  /** In memory, spilling into `scratch` when it grows large. */
  static async temporary(scratch: string): Promise<EmbeddedStore> {
    return new EmbeddedStore(await openFile(':memory:', MIGRATIONS, { temp_directory: join(scratch, 'spill') }));
  }

  /** Creates the cluster if need be. All or nothing, and durable once it returns. */
  commit(name: string, delivery: CommitContents): Promise<{ cluster: ClusterRecord; writes: number; facts: number }> {
    return this.db.transaction(async (query, abandon) => {
      const { spools, inputs, live } = delivery;
      const now = wallClock();
      const before = await this.findCluster(name);
      const known = before ?? {
        key: name,
        name,
        names: [name],
        labels: {},
        created: now,
        epoch: now,
        revision: 0,
        live,
        pins: [],
      };
      const added = await load(query, { cluster: known.key, batch: known.revision + 1, live }, spools);
      const labels = { ...delivery.foundLabels, ...known.labels, ...delivery.labels };
      delivery.signal?.throwIfAborted();
      const fresh = added.writes + added.facts > 0 || !before;
      if (!fresh && Object.entries(labels).every(([key, value]) => known.labels[key] === value)) {
        abandon();
        return { cluster: known, ...added };
      }
      const cluster = { ...known, labels, live: known.live || live, revision: known.revision + 1 };
      if (fresh && inputs.length > 0) {
        // A live source has one entry, which it keeps up to date.
        const rows = JSON.stringify(
          inputs.map((input) => ({ id: hash(live ? input.path : JSON.stringify(input)), body: JSON.stringify(input) })),
        );
        const offered = `(SELECT DISTINCT ON (id) * FROM (SELECT unnest(from_json(?, '[{"id":"BIGINT","body":"VARCHAR"}]'), recursive := true)))`;
        await query(`DELETE FROM inputs WHERE cluster = ? AND id IN (SELECT id FROM ${offered})`, [cluster.key, rows]);
        await query(`INSERT INTO inputs SELECT ?, id, body FROM ${offered}`, [cluster.key, rows]);
      }
      await save(query, cluster);
      return { cluster, ...added };
    });
  }

  /** Changes what people have said about a cluster: its name, labels and pins. */
  updateCluster(
    name: string,
    change: (cluster: ClusterRecord) => ClusterRecord | Promise<ClusterRecord>,
  ): Promise<ClusterRecord> {
    return this.db.transaction(async (query) => {
      const known = await this.findCluster(name);
      if (!known) throw new UserError(`There is no cluster "${name}".`, 404);
      return save(query, await change(known));
    });
  }

  async deleteCluster(cluster: string): Promise<void> {
    await this.db.transaction(async (query) => {
      for (const table of TABLES) await query(`DELETE FROM ${table} WHERE cluster = ?`, [cluster]);
    });
  }

  override async saveCachedResult({ cluster, name, stamp, body }: CachedResult): Promise<void> {
    await this.db.transaction(async (query) => {
      await query('DELETE FROM derived WHERE cluster = ? AND name = ?', [cluster, name]);
      await query('INSERT INTO derived SELECT cluster, ?, ?, ? FROM clusters WHERE cluster = ?', [
        name,
        stamp,
        body,
        cluster,
      ]);
    });
  }
}

export async function save(query: Query, cluster: ClusterRecord): Promise<ClusterRecord> {
  await query('DELETE FROM clusters WHERE cluster = ?', [cluster.key]);
  await query('INSERT INTO clusters VALUES (?, ?)', [cluster.key, JSON.stringify(cluster)]);
  return cluster;
}
