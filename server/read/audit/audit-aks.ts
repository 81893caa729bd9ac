// Azure Monitor keeps audit events as rows of the tables AKSAudit and AKSAuditAdmin. This turns a row back into an event.
import { asArray, asObject, asObjects, asString, tryParseJson, type JsonObject } from '../../../shared/lib/json-values';
import type { ReadContext, Recognized } from '../read-context';
import { WRITE_VERBS, readAuditEvent } from './audit-event';

/** A query may leave out any column, but a write cannot be judged without these. */
const NEEDED_COLUMNS = ['User', 'ObjectRef', 'ResponseStatus'];

/** The query API and `az` give a column of the type `dynamic` as JSON text. An export gives the value itself. */
const parseDynamic = (cell: unknown): unknown => (typeof cell === 'string' ? tryParseJson(cell) : cell);

export function readAksRow(row: JsonObject, line: number, context: ReadContext): Recognized {
  const verb = asString(row.Verb);
  if (!verb || !(row.AuditId || row.ObjectRef || row.RequestUri)) return false;
  const isCompletedWrite = WRITE_VERBS.has(verb) && (row.Stage ?? 'ResponseComplete') === 'ResponseComplete';
  const missing = isCompletedWrite && NEEDED_COLUMNS.find((column) => !(column in row));
  if (missing) return context.skip(line, `this row of an AKS audit table lacks the column ${missing}`);
  const event = {
    auditID: row.AuditId,
    stage: row.Stage,
    requestURI: row.RequestUri,
    verb,
    user: parseDynamic(row.User) ?? asString(row.User),
    userAgent: row.UserAgent,
    objectRef: parseDynamic(row.ObjectRef),
    responseStatus: parseDynamic(row.ResponseStatus),
    requestObject: parseDynamic(row.RequestObject),
    responseObject: parseDynamic(row.ResponseObject),
    requestReceivedTimestamp: row.RequestReceivedTime,
    stageTimestamp: row.StageReceivedTime,
    timestamp: row.TimeGenerated,
  };
  return readAuditEvent(event, line, context);
}

/** Returns the rows in an answer of the Log Analytics query API, each as an object. Null if it is no such answer. */
export function listQueryRows(answer: JsonObject, line: number, context: ReadContext): JsonObject[] | null {
  const tables = asObjects(answer.tables).filter(({ columns, rows }) => Array.isArray(columns) && Array.isArray(rows));
  if (tables.length === 0) return null;
  if (answer.error)
    context.skip(line, `the query gave only a part of its result: ${asString(asObject(answer.error).message)}`);
  return tables.flatMap(({ columns, rows }) => {
    const names = asArray(columns).map((column) => asString(asObject(column).name));
    return asArray(rows).map((row) =>
      Object.fromEntries(asArray(row).map((cell, index) => [names[index] ?? '', cell])),
    );
  });
}
