import type { Write } from '../../shared/domain/facts';

/**
 * Entry N takes a store from format N to N + 1. Add entries; never change one that has been released.
 * Columns of one name have one type in all tables, because a lake lays them side by side.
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

/** Each field of a write, with its column and type. */
export const WRITE_COLUMNS: Record<keyof Write, [column: string, type: string]> = {
  at: ['ts', 'BIGINT'],
  latency: ['latency', 'BIGINT'],
  auditId: ['audit_id', 'VARCHAR'],
  request: ['request', 'BIGINT'],
  verb: ['verb', 'VARCHAR'],
  user: ['username', 'VARCHAR'],
  manager: ['manager', 'VARCHAR'],
  object: ['object', 'VARCHAR'],
  subresource: ['subresource', 'VARCHAR'],
  code: ['code', 'INTEGER'],
  sentVersion: ['sent_version', 'VARCHAR'],
  resultVersion: ['result_version', 'VARCHAR'],
  shape: ['shape', 'VARCHAR'],
  partial: ['partial', 'BOOLEAN'],
  heartbeat: ['heartbeat', 'BOOLEAN'],
  path: ['path', 'VARCHAR'],
  line: ['line', 'BIGINT'],
};

export type SqlValue = string | number | boolean | null;

/**
 * All that the queries ask of an engine. Values go in as `?` parameters; numbers are whole. `cluster` names the one
 * cluster that the query is about, if there is one, so that an engine over files opens no others.
 */
export interface SqlEngine {
  query<Row>(sql: string, values?: readonly SqlValue[], cluster?: string): Promise<Row[]>;
  close(): Promise<void>;
}
