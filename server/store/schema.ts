// The store's tables, and how the records that readers produce map to their columns.
import type { FieldText, Write } from '../../shared/domain/facts';
import type { SqlValue } from './sql-text';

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
];

export const TABLES = ['clusters', 'inputs', 'writes', 'facts', 'fields', 'rates', 'derived'] as const;

/** Maps the property `field` of a record to the column `name`. */
export interface Column<Row> {
  field: keyof Row & string;
  name: string;
  type: 'BIGINT' | 'INTEGER' | 'BOOLEAN' | 'VARCHAR';
  /** Returns `row[field]`. Over millions of rows, a function is measurably faster than a lookup by name. */
  get: (row: Row) => SqlValue;
  nullable?: true;
}

export const WRITE_COLUMNS: readonly Column<Write>[] = [
  { field: 'at', name: 'ts', type: 'BIGINT', get: (row) => row.at },
  { field: 'latency', name: 'latency', type: 'BIGINT', get: (row) => row.latency, nullable: true },
  { field: 'auditId', name: 'audit_id', type: 'VARCHAR', get: (row) => row.auditId },
  { field: 'request', name: 'request', type: 'BIGINT', get: (row) => row.request },
  { field: 'verb', name: 'verb', type: 'VARCHAR', get: (row) => row.verb },
  { field: 'user', name: 'username', type: 'VARCHAR', get: (row) => row.user },
  { field: 'manager', name: 'manager', type: 'VARCHAR', get: (row) => row.manager },
  { field: 'object', name: 'object', type: 'VARCHAR', get: (row) => row.object },
  { field: 'subresource', name: 'subresource', type: 'VARCHAR', get: (row) => row.subresource },
  { field: 'code', name: 'code', type: 'INTEGER', get: (row) => row.code },
  { field: 'sentVersion', name: 'sent_version', type: 'VARCHAR', get: (row) => row.sentVersion, nullable: true },
  { field: 'resultVersion', name: 'result_version', type: 'VARCHAR', get: (row) => row.resultVersion, nullable: true },
  { field: 'shape', name: 'shape', type: 'VARCHAR', get: (row) => row.shape, nullable: true },
  { field: 'partial', name: 'partial', type: 'BOOLEAN', get: (row) => row.partial },
  { field: 'heartbeat', name: 'heartbeat', type: 'BOOLEAN', get: (row) => row.heartbeat },
  { field: 'path', name: 'path', type: 'VARCHAR', get: (row) => row.path },
  { field: 'line', name: 'line', type: 'BIGINT', get: (row) => row.line },
];

export const FIELD_COLUMNS: readonly Column<FieldText>[] = [
  { field: 'object', name: 'object', type: 'VARCHAR', get: (row) => row.object },
  { field: 'leaf', name: 'leaf', type: 'VARCHAR', get: (row) => row.leaf },
  { field: 'name', name: 'name', type: 'VARCHAR', get: (row) => row.name },
  { field: 'value', name: 'value', type: 'VARCHAR', get: (row) => row.value },
];

/** What runs the store's queries: the embedded DuckDB, or an engine over a lake. */
export interface SqlEngine {
  /** If the query is about one cluster, `cluster` names it, so that an engine over a lake opens only its files. */
  query<Row>(sql: string, values?: SqlValue[], cluster?: string): Promise<Row[]>;
  close(): Promise<void>;
}
