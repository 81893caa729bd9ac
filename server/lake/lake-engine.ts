import { UserError } from '../../shared/lib/errors';
import type { SqlEngine, SqlValue } from '../store/schema';
import { listLake, type Listing } from './lake-layout';

/** What every engine over a lake does, whatever runs the SQL. */
export abstract class LakeEngine implements SqlEngine {
  /** Questions about all clusters open a file for each, so their answers are kept until the lake changes. */
  private readonly kept = new Map<string, { stamp: string; rows: unknown[] }>();

  constructor(protected readonly lake: string) {}

  async query<Row>(sql: string, values: readonly SqlValue[] = [], cluster?: string, again = false): Promise<Row[]> {
    const listing = await listLake(this.lake, cluster);
    if (listing.clusters.length === 0) return [];
    const [{ stamp }, key] = [listing, JSON.stringify([sql, values])];
    const known = this.kept.get(key);
    if (known?.stamp === stamp) return known.rows as Row[];
    try {
      const rows = await this.answer<Row>(sql, values, listing, cluster);
      if (cluster === undefined) this.kept.set(key, { stamp, rows });
      return rows;
    } catch (error) {
      // A cluster may have been replaced or removed while its files were being read.
      const unreadable = error instanceof UserError && error.status === 502;
      if (!unreadable || again || (await listLake(this.lake, cluster)).stamp === stamp) throw error;
      return this.query(sql, values, cluster, true);
    }
  }

  abstract close(): Promise<void>;

  /** Fails with status 502 where the files cannot be read. */
  protected abstract answer<Row>(
    sql: string,
    values: readonly SqlValue[],
    listing: Listing,
    cluster?: string,
  ): Promise<Row[]>;
}
