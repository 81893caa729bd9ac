// The store's tables, and how the records that readers produce map to their columns.
import type { Write } from '../../shared/domain/facts';
import type { FormerRequest, WriteField } from '../../shared/domain/writes/plain-tables';
import type { SqlValue } from './sql-text';

/** Format 2 added these so that a capture can be removed. A lake's clusters never change, so its files lack them. */
export const STORE_ONLY_COLUMNS = [
  { table: 'writes', name: 'replaced_in', type: 'BIGINT' },
  { table: 'fields', name: 'batch', type: 'BIGINT' },
  { table: 'fields', name: 'live', type: 'BOOLEAN' },
];

/**
 * Entry N takes a store from format N to N + 1. Add entries, and never change one that has been released.
 * Columns of the same name must have the same type in all tables, because Trino reads a lake as one wide table.
 */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE clusters (cluster VARCHAR, body VARCHAR);
   CREATE TABLE inputs (cluster VARCHAR, id BIGINT, body VARCHAR);
   CREATE TABLE writes (
     cluster VARCHAR, batch BIGINT, live BOOLEAN, ts BIGINT, latency BIGINT, audit_id VARCHAR, request BIGINT,
     verb VARCHAR, username VARCHAR, manager VARCHAR, object VARCHAR, subresource VARCHAR, code INTEGER,
     sent_version VARCHAR, result_version VARCHAR, shape VARCHAR, partial BOOLEAN, heartbeat BOOLEAN,
     path VARCHAR, line BIGINT);
   CREATE TABLE facts (
     cluster VARCHAR, batch BIGINT, live BOOLEAN, id BIGINT, kind VARCHAR, ts BIGINT, object VARCHAR, shape VARCHAR,
     path VARCHAR, line BIGINT, body VARCHAR);
   CREATE TABLE fields (cluster VARCHAR, object VARCHAR, leaf VARCHAR, name VARCHAR, value VARCHAR);
   CREATE TABLE rates (
     cluster VARCHAR, ts BIGINT, username VARCHAR, manager VARCHAR, heartbeat BOOLEAN, writes BIGINT, conflicts BIGINT);
   CREATE TABLE derived (cluster VARCHAR, name VARCHAR, stamp VARCHAR, body VARCHAR);`,
  // The rest of format 2 is in JSON: see format-1-captures.ts.
  STORE_ONLY_COLUMNS.map(({ table, name, type }) => `ALTER TABLE ${table} ADD COLUMN ${name} ${type}`).join(';'),
  'CREATE TABLE known_issues (id BIGINT, ts BIGINT, body VARCHAR)',
];

/** The tables in which each row belongs to a cluster. A lake has only these. */
export const TABLES = ['clusters', 'inputs', 'writes', 'facts', 'fields', 'rates', 'derived'] as const;
export const ALL_TABLES = [...TABLES, 'known_issues'] as const;

/**
 * Matches the facts by which two imports are compared. The excerpt around a fact is not one of them, since it changes
 * with where a copy of the log begins and ends. That of a previous log is, and has its pod as `object`.
 */
export const IS_COMPARED_FACT = `(kind <> 'excerpt' OR object IS NOT NULL)`;

/** Maps the property `field` of a record to the column `name`. */
export type Column<Field = string> = { field: Field; name: string; type: string; nullable?: boolean };
export type ColumnVisitor<Field = string> = (
  value: SqlValue,
  field: Field,
  name: string,
  type: string,
  nullable?: boolean,
) => void;
const NULLABLE = true;

/**
 * Defines the columns of a write and their order, for the loader, for `PlainRows` and for the audit scanner. Over
 * millions of rows, this is faster than looping over a list.
 */
export function visitWrite(write: Write, visit: ColumnVisitor<WriteField>): void {
  visit(write.at, 'at', 'ts', 'BIGINT');
  visit(write.latency, 'latency', 'latency', 'BIGINT', NULLABLE);
  visit(write.auditId, 'auditId', 'audit_id', 'VARCHAR');
  visit(write.request, 'request', 'request', 'BIGINT');
  visit(write.verb, 'verb', 'verb', 'VARCHAR');
  visit(write.user, 'user', 'username', 'VARCHAR');
  visit(write.manager, 'manager', 'manager', 'VARCHAR');
  visit(write.object, 'object', 'object', 'VARCHAR');
  visit(write.subresource, 'subresource', 'subresource', 'VARCHAR');
  visit(write.code, 'code', 'code', 'INTEGER');
  visit(write.sentVersion, 'sentVersion', 'sent_version', 'VARCHAR', NULLABLE);
  visit(write.resultVersion, 'resultVersion', 'result_version', 'VARCHAR', NULLABLE);
  visit(write.shape, 'shape', 'shape', 'VARCHAR', NULLABLE);
  visit(write.partial, 'partial', 'partial', 'BOOLEAN');
  visit(write.heartbeat, 'heartbeat', 'heartbeat', 'BOOLEAN');
  visit(write.path, 'path', 'path', 'VARCHAR');
  visit(write.line, 'line', 'line', 'BIGINT');
}

/** These rows are only spooled. They let an import recognise the writes that an earlier release stored. */
export function visitFormerRequest(row: FormerRequest, visit: ColumnVisitor<keyof FormerRequest>): void {
  visit(row.at, 'at', 'ts', 'BIGINT');
  visit(row.request, 'request', 'request', 'BIGINT');
  visit(row.formerRequest, 'formerRequest', 'former_request', 'BIGINT');
}

/** Lists the columns by visiting an empty record, so that the loader has the order in which rows are written. */
function listColumns<Row, Field>(visitRow: (row: Row, visit: ColumnVisitor<Field>) => void): Column<Field>[] {
  const columns: Column<Field>[] = [];
  visitRow({} as Row, (_value, field, name, type, nullable) => columns.push({ field, name, type, nullable }));
  return columns;
}

export const WRITE_COLUMNS = listColumns(visitWrite);
export const FORMER_REQUEST_COLUMNS = listColumns(visitFormerRequest);

export type ChunkUser<Row> = (rows: Iterable<Row>) => Promise<void> | void;

/** What runs the store's queries: the embedded DuckDB, or an engine over a lake. */
export interface SqlEngine {
  /** If the query is about one cluster, `cluster` names it, so that an engine over a lake opens only its files. */
  query<Row>(sql: string, values?: SqlValue[], cluster?: string): Promise<Row[]>;
  /** Like `query`, but gives the rows to `use` a few at a time, so that they are never all in the heap at once. */
  queryInChunks?<Row>(sql: string, values: SqlValue[] | undefined, use: ChunkUser<Row>): Promise<void>;
  close(): Promise<void>;
}
