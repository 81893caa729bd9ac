import { LRUCache } from 'lru-cache';
import { UserError } from '../../shared/lib/errors';
import type { SqlEngine } from '../store/schema';
import type { SqlValue } from '../store/sql-text';
import { listLake, type LakeListing } from './lake-layout';

/** Each search across runs is a query of its own, so there is no end to them. */
const MAX_CACHED_QUERIES = 32;

/** `cluster` is absent if the query is about all clusters. */
export type LakeQuery = { sql: string; values: SqlValue[]; cluster?: string };

/** What the DuckDB and Trino engines over a lake (a folder of Parquet files) have in common: caching and one retry. */
export abstract class LakeEngine implements SqlEngine {
  /** A query about all clusters opens a file for each, so its rows are cached until the lake changes. */
  private readonly cache = new LRUCache<string, { fingerprint: string; rows: unknown[] }>({ max: MAX_CACHED_QUERIES });

  constructor(protected readonly lake: string) {}

  async query<Row>(sql: string, values: SqlValue[] = [], cluster?: string, isRetry = false): Promise<Row[]> {
    const listing = await listLake(this.lake, cluster);
    if (listing.clusters.length === 0) return [];
    const { fingerprint } = listing;
    const key = JSON.stringify([sql, values]);
    const cached = this.cache.get(key);
    if (cached?.fingerprint === fingerprint) return cached.rows as Row[];
    try {
      const rows = await this.execute<Row>({ sql, values, cluster }, listing);
      if (cluster === undefined) this.cache.set(key, { fingerprint, rows });
      return rows;
    } catch (error) {
      // A cluster may have been replaced or removed while its files were being read.
      const unreadable = error instanceof UserError && error.status === 502;
      if (!unreadable || isRetry || (await listLake(this.lake, cluster)).fingerprint === fingerprint) throw error;
      return this.query(sql, values, cluster, true);
    }
  }

  abstract close(): Promise<void>;

  /** Must throw a `UserError` with status 502 if the files cannot be read. */
  protected abstract execute<Row>(query: LakeQuery, listing: LakeListing): Promise<Row[]>;
}
