import type { ClusterRecord } from '../../shared/domain/cluster';
import type { CoverageFact, StatusFact } from '../../shared/domain/facts';
import { hash } from '../../shared/lib/hash';
import { groupBy } from '../../shared/lib/lists';
import { ALL_TIME, clipSpans, mergeSpans, spanContains, type Span } from '../../shared/lib/spans';
import { wallClock } from '../../shared/lib/time';
import type { Query } from './duckdb';
import { save, type EmbeddedStore } from './embedded-store';
import { rollUpSql } from './load';
import { SUMMARY_NAME } from './store';

type Row = { path: string; body: string };

function insert(
  query: Query,
  { key, revision }: ClusterRecord,
  path: string,
  fact: CoverageFact | StatusFact,
): Promise<unknown> {
  const [body, object] = [JSON.stringify(fact), 'object' in fact ? fact.object : null];
  const values = [key, revision, hash(body), fact.kind, fact.at, object, path, body];
  return query('INSERT INTO facts VALUES (?, ?, true, ?, ?, ?, ?, NULL, ?, 1, ?)', values);
}

/** Joins the coverage that arrived batch by batch, and cuts it to `kept`. Returns what the watch had covered. */
async function foldCoverage(query: Query, cluster: ClusterRecord, kept: Span[]): Promise<Span[]> {
  const rows = await query<Row>(
    `DELETE FROM facts WHERE cluster = ? AND live AND kind = 'coverage' RETURNING path, body`,
    [cluster.key],
  );
  const facts = rows.map(({ path, body }) => ({ ...(JSON.parse(body) as CoverageFact), path }));
  for (const group of groupBy(facts, ({ signal, path }) => signal + path).values()) {
    const { path, signal, slack } = group[0] as (typeof facts)[number];
    for (const span of mergeSpans(group).flatMap((whole) => clipSpans(kept, whole)))
      await insert(query, cluster, path, { kind: 'coverage', signal, at: span.to, ...span, slack });
  }
  return mergeSpans(facts.filter(({ signal }) => signal === 'watch'));
}

/** An operator that stays the same is seen only now and then, so its last look before a kept window is kept too. */
const ANCHORS = `SELECT arg_max(id, ts) AS id, "from" FROM facts JOIN kept ON ts <= "from"
  WHERE cluster = $1 AND kind = 'status' GROUP BY object, "from"`;

/**
 * Where the watch ran from such a look up to the window, the look moves to the window's start: the coverage that
 * proved it to last is about to go. One that was never followed by another is of an operator that has been deleted.
 */
async function moveAnchors(query: Query, cluster: ClusterRecord, watched: Span[]): Promise<void> {
  const rows = await query<Row & { ts: number; from: number }>(
    `SELECT path, body, ts, "from" FROM facts JOIN (${ANCHORS}) USING (id) WHERE cluster = $1 AND live AND ts < "from"
     AND EXISTS (FROM facts AS later WHERE later.cluster = $1 AND later.object = facts.object AND later.ts > facts.ts)`,
    [cluster.key],
  );
  for (const { path, body, ts, from } of rows) {
    const look = JSON.parse(body) as StatusFact;
    if (look.via === 'watch' && watched.some((span) => spanContains(span, ts) && spanContains(span, from)))
      await insert(query, cluster, path, { ...look, at: from });
  }
}

/** A replayed change or an audited body has no time of its own. For retention it is as old as what came with it. */
const DATE_UNDATED = `UPDATE facts SET ts = coalesce(
    (SELECT max(ts) FROM facts AS dated WHERE dated.cluster = $1 AND dated.batch = facts.batch), $2)
  WHERE cluster = $1 AND live AND ts IS NULL`;

/** Drops what live sources gave before `cutoff`, outside pinned windows, and folds their many small rows. */
export async function applyRetention(store: EmbeddedStore, name: string, cutoff: number): Promise<void> {
  await store.db.transaction(async (query) => {
    const cluster = await store.findCluster(name);
    if (!cluster) return;
    const { key } = cluster;
    const kept = mergeSpans([...cluster.pins, { from: cutoff, to: ALL_TIME.to }]);
    await query(
      `CREATE TEMP TABLE kept AS SELECT unnest(from_json(?, '[{"from":"BIGINT","to":"BIGINT"}]'), recursive := true)`,
      [JSON.stringify(kept)],
    );
    const old = 'cluster = $1 AND live AND ts < $2 AND NOT EXISTS (FROM kept WHERE ts BETWEEN "from" AND "to")';
    const values = [key, cutoff];
    await query(DATE_UNDATED, [key, wallClock()]);
    await query(rollUpSql(old, -1), values);
    await query(`DELETE FROM writes WHERE ${old}`, values);
    await query(
      'CREATE TEMP TABLE folded AS SELECT cluster, ts, username, manager, heartbeat, sum(writes), sum(conflicts) FROM rates WHERE cluster = ? GROUP BY ALL HAVING sum(writes) > 0',
      [key],
    );
    await query('DELETE FROM rates WHERE cluster = ?', [key]);
    await query('INSERT INTO rates SELECT * FROM folded ORDER BY ts');
    await moveAnchors(query, cluster, await foldCoverage(query, cluster, kept));
    const loose = `kind <> 'coverage' AND id NOT IN (SELECT id FROM (${ANCHORS}))`;
    await query(`DELETE FROM facts WHERE ${old} AND ${loose}`, values);
    await query(
      `DELETE FROM fields WHERE cluster = $1 AND (object, leaf) NOT IN (SELECT (object, unnest(string_split(shape, ' '))) FROM (
           SELECT object, shape FROM writes WHERE cluster = $1 AND shape IS NOT NULL UNION SELECT object, shape FROM facts WHERE cluster = $1 AND shape IS NOT NULL))`,
      [key],
    );
    await query(
      `DELETE FROM derived WHERE cluster = ? AND name <> '${SUMMARY_NAME}' AND coalesce(CAST(body ->> '$.span.from' AS BIGINT), 0) < ?`,
      [key, cutoff],
    );
    await save(query, { ...cluster, epoch: wallClock(), revision: cluster.revision + 1 });
  });
}
