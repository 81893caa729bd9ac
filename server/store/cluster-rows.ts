// Writes the rows that describe a cluster, inside a transaction: its record, and the summaries of its inputs.
import type { Capture } from '../../shared/domain/capture';
import type { ClusterRecord } from '../../shared/domain/cluster';
import type { InputSummary } from '../../shared/domain/report';
import { hash } from '../../shared/lib/hash';
import { wallClock } from '../../shared/lib/time';
import type { Query } from './duckdb';

/** A record in the current format. Only such a record is changed and saved. */
export type EditableCluster = ClusterRecord & { captures: Capture[] };

export function createClusterRecord(name: string, live: boolean): EditableCluster {
  const [created, contents] = [wallClock(), { labels: {}, pins: [], captures: [] }];
  return { key: name, name, names: [name], created, epoch: created, revision: 0, live, ...contents };
}

export async function saveCluster(query: Query, cluster: ClusterRecord): Promise<void> {
  await query('DELETE FROM clusters WHERE cluster = ?', [cluster.key]);
  await query('INSERT INTO clusters VALUES (?, ?)', [cluster.key, JSON.stringify(cluster)]);
}

export async function saveInputs(query: Query, cluster: string, inputs: readonly InputSummary[], live = false) {
  if (inputs.length === 0) return;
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
