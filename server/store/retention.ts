import type { ClusterRecord } from '../../shared/cluster';
import type { CoverageFact } from '../../shared/facts';
import { groupBy } from '../../shared/lists';
import { hash } from '../../shared/text';
import { clipSpans, mergeSpans, wallClock } from '../../shared/time';
import type { Query } from './duckdb';
import { save, type EmbeddedStore } from './embedded';
import { rollUp } from './load';

/** Joins the coverage that arrived batch by batch, and cuts from it what has been dropped. */
async function foldCoverage(query: Query, cluster: ClusterRecord, cutoff: number): Promise<void> {
  const rows = await query<{ path: string; body: string }>(
    `DELETE FROM facts WHERE cluster = ? AND live AND kind = 'coverage' RETURNING path, body`,
    [cluster.key],
  );
  const facts = rows.map(({ path, body }) => ({ ...(JSON.parse(body) as CoverageFact), path }));
  const kept = mergeSpans([...cluster.pins, { from: cutoff, to: Infinity }]);
  for (const group of groupBy(facts, ({ signal, path }) => signal + path).values()) {
    const { path, signal, slack } = group[0] ?? {};
    for (const span of mergeSpans(group).flatMap((whole) => kept.flatMap((window) => clipSpans([whole], window)))) {
      const body = JSON.stringify({ kind: 'coverage', signal, at: span.to, ...span, slack });
      await query(`INSERT INTO facts VALUES (?, ?, true, ?, 'coverage', ?, NULL, NULL, ?, 1, ?)`, [
        cluster.key,
        cluster.revision,
        hash(body),
        span.to,
        path ?? '',
        body,
      ]);
    }
  }
}

/** Drops what live sources gave before `cutoff`, outside pinned windows, and folds their many small rows. */
export async function prune(store: EmbeddedStore, key: string, cutoff: number): Promise<void> {
  await store.db.transaction(async (query) => {
    const cluster = await store.cluster(key);
    if (!cluster) return;
    const pinned = mergeSpans(cluster.pins);
    const old = `cluster = ? AND live AND ts < ?${pinned.map(() => ' AND ts NOT BETWEEN ? AND ?').join('')}`;
    const values = [key, cutoff, ...pinned.flatMap(({ from, to }) => [from, to])];
    await query(rollUp(old, -1), values);
    await query(`DELETE FROM writes WHERE ${old}`, values);
    await query(
      'CREATE TEMP TABLE folded AS SELECT cluster, ts, username, manager, heartbeat, sum(writes), sum(conflicts) FROM rates WHERE cluster = ? GROUP BY ALL HAVING sum(writes) > 0',
      [key],
    );
    await query('DELETE FROM rates WHERE cluster = ?', [key]);
    await query('INSERT INTO rates SELECT * FROM folded ORDER BY ts');
    await foldCoverage(query, cluster, cutoff);
    // An operator that stays the same is seen only now and then: its last look before a window dates that window.
    const anchors = [cutoff, ...pinned.map(({ from }) => from)];
    const needed = anchors.map(
      () => `SELECT arg_max(id, ts) FROM facts WHERE cluster = ? AND kind = 'status' AND ts < ? GROUP BY object`,
    );
    await query(`DELETE FROM facts WHERE ${old} AND kind <> 'coverage' AND id NOT IN (${needed.join(' UNION ')})`, [
      ...values,
      ...anchors.flatMap((at) => [key, at]),
    ]);
    await query(
      `DELETE FROM fields WHERE cluster = $1 AND (object, leaf) NOT IN (SELECT (object, unnest(string_split(shape, ' '))) FROM (
           SELECT object, shape FROM writes WHERE cluster = $1 AND shape IS NOT NULL UNION SELECT object, shape FROM facts WHERE cluster = $1 AND shape IS NOT NULL))`,
      [key],
    );
    await query(
      `DELETE FROM derived WHERE cluster = ? AND name LIKE 'slice %' AND CAST(substr(name, 7) AS BIGINT) < ?`,
      [key, cutoff],
    );
    await save(query, { ...cluster, epoch: wallClock(), revision: cluster.revision + 1 });
  });
}
