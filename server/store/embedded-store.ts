// The store that one process owns and may change, kept in an embedded DuckDB.
import { chunk, isEqual, partition, without } from 'es-toolkit';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { ImportResult, ImportTarget } from '../../shared/api/import-responses';
import { isLive } from '../../shared/domain/capture';
import { UserError } from '../../shared/lib/errors';
import { addImportedCaptures, addLiveBatch, type LiveContents } from './captures/add-captures';
import { chooseClusterNames } from './captures/cluster-names';
import { listSharedFacts } from './captures/format-1-facts';
import { chooseTargetName } from './captures/import-target';
import type { ImportContents, NewCapture } from './captures/load-capture';
import { createClusterRecord, saveCluster, saveInputs, type EditableCluster } from './cluster-rows';
import { DATABASE_FILE_NAME, openDatabase } from './database-file';
import type { DuckDb, Query } from './duckdb';
import { MIGRATIONS, TABLES } from './schema';
import { joinSql, sql } from './sql-text';
import { explainFullDisk } from './storage-errors';
import { Store, type CachedResult } from './store';

/** The captures of one import that belong to one cluster. `clusterId` is null if no ClusterVersion says which. */
export type CaptureGroup = { clusterId: string | null; captures: NewCapture[] };

const RESULTS_PER_STATEMENT = 500;

const COPY_SHARED_FACTS = `INSERT INTO facts SELECT facts.* REPLACE (shared.batch AS batch) FROM facts
  JOIN (SELECT unnest(from_json($shared, '[{"id":"BIGINT","batch":"BIGINT"}]'), recursive := true)) AS shared
  ON facts.id = shared.id WHERE cluster = $cluster`;

export class EmbeddedStore extends Store {
  override readonly readOnly = false;

  private constructor(
    readonly db: DuckDb,
    private readonly isInMemory = false,
  ) {
    super(db);
  }

  static async open(folder: string, migrations = MIGRATIONS): Promise<EmbeddedStore> {
    await explainFullDisk('the store', folder, () => mkdir(folder, { recursive: true, mode: 0o700 }));
    return new EmbeddedStore(await openDatabase(join(folder, DATABASE_FILE_NAME), migrations));
  }

  /** Opens a store in memory, which spills into the folder `scratch` when it grows large. */
  static async temporary(scratch: string): Promise<EmbeddedStore> {
    return new EmbeddedStore(
      await openDatabase(':memory:', MIGRATIONS, { temp_directory: join(scratch, 'spill') }),
      true,
    );
  }

  /**
   * Stores an import, atomically and durably, and creates the cluster if necessary. Captures with another cluster ID
   * than the cluster's go to clusters of their own.
   */
  commitImport(
    wantedName: string,
    groups: readonly CaptureGroup[],
    contents: ImportContents,
    { target, signal }: { target?: ImportTarget; signal?: AbortSignal } = {},
  ) {
    const commit = async (query: Query, discard: () => void): Promise<ImportResult['clusters']> => {
      const name = await chooseTargetName(this, wantedName, target);
      const names = await chooseClusterNames(
        this,
        name,
        groups.map(({ clusterId }) => clusterId),
      );
      const results: ImportResult['clusters'] = [];
      let hasChanged = false;
      for (const [index, { clusterId, captures: newCaptures }] of groups.entries()) {
        const clusterName = names[index] ?? name;
        const existing = await this.findForEditing(query, clusterName);
        const before = existing ?? createClusterRecord(clusterName, false);
        const { cluster, added, captures } = await addImportedCaptures(query, before, newCaptures, contents);
        for (const capture of captures) capture.otherClusters = without(names, clusterName);
        hasChanged ||= !isEqual(cluster, existing);
        await saveCluster(query, cluster);
        results.push({ name: cluster.name, clusterId, added, captures: captures.map((capture) => capture.name) });
      }
      signal?.throwIfAborted();
      if (!hasChanged) discard();
      return results;
    };
    const hasWrites = contents.spools.some(({ span }) => span !== null);
    if (hasWrites && !this.isInMemory) return this.db.memoryLimit.withFullLimit(() => this.db.transaction(commit));
    // A store in memory keeps all that it may until it has been judged, so it must leave room for that.
    // Unlike writes, facts are not sorted, so more memory would only fill with rows that are read once.
    this.db.memoryLimit.lower(hasWrites ? 'medium' : 'low');
    return this.db.transaction(commit);
  }

  /** Stores data from a watch, a webhook or a followed log in the same way. Retention may later delete it. */
  commitLive(name: string, contents: LiveContents): Promise<void> {
    this.db.memoryLimit.lower();
    return this.db.transaction(async (query, discard) => {
      const existing = await this.findForEditing(query, name);
      const before = existing ?? createClusterRecord(name, true);
      const cluster = await addLiveBatch(query, before, contents);
      if (cluster || !existing) await saveCluster(query, cluster ?? before);
      else discard();
    });
  }

  /** Replaces a cluster's record by what `change` returns. It may change the cluster's rows in the same transaction. */
  updateCluster(
    name: string,
    change: (old: EditableCluster, query: Query) => EditableCluster | Promise<EditableCluster>,
  ) {
    return this.db.transaction(async (query): Promise<void> => {
      const cluster = await this.findForEditing(query, name);
      if (!cluster) throw new UserError(`There is no cluster "${name}".`, 404);
      await saveCluster(query, await change(cluster, query));
    });
  }

  /** A cluster in format 1 gets its captures here, before its first change. The caller must save its record. */
  private async findForEditing(query: Query, name: string): Promise<EditableCluster | undefined> {
    const cluster = await this.findCluster(name);
    if (!cluster || cluster.captures) return cluster as EditableCluster | undefined;
    const { captures, inputs } = await this.listCaptures(cluster);
    const shared = listSharedFacts(await this.listFacts(cluster.key, 0, cluster.revision), { captures, inputs });
    await query(COPY_SHARED_FACTS, {
      cluster: cluster.key,
      shared: JSON.stringify(shared.map(({ id, storedIn }) => ({ id, batch: storedIn }))),
    });
    const liveIds = new Set(captures.filter(isLive).map(({ id }) => id));
    const [liveInputs, importedInputs] = partition(inputs, ({ capture = 0 }) => liveIds.has(capture));
    await query('DELETE FROM inputs WHERE cluster = ?', [cluster.key]);
    await saveInputs(query, cluster.key, liveInputs, true);
    await saveInputs(query, cluster.key, importedInputs);
    return { ...cluster, captures };
  }

  deleteCluster(cluster: string): Promise<void> {
    return this.db.transaction(async (query) => {
      for (const table of TABLES) await query(`DELETE FROM ${table} WHERE cluster = ?`, [cluster]);
    });
  }

  override saveCachedResults(results: readonly CachedResult[]): Promise<void> {
    return this.db.transaction(async (query) => {
      for (const some of chunk(results, RESULTS_PER_STATEMENT)) {
        const keys = joinSql(some.map(({ cluster, name }) => sql`(${cluster}, ${name})`));
        const rows = joinSql(
          some.map(({ cluster, name, stamp, body }) => sql`(${cluster}, ${name}, ${stamp}, ${body})`),
        );
        await query(`DELETE FROM derived WHERE (cluster, name) IN (VALUES ${keys.text})`, keys.values);
        // Nothing is inserted if the cluster has been deleted in the meantime.
        await query(
          `INSERT INTO derived FROM (VALUES ${rows.text}) AS results (cluster) SEMI JOIN clusters USING (cluster)`,
          rows.values,
        );
      }
    });
  }
}
