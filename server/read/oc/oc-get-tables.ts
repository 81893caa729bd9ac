// Describes the tables of `oc get co` and `oc get clusterversion`, and lists all tables in `TABLE_KINDS`.
import { minBy } from 'es-toolkit';
import type { Condition } from '../../../shared/domain/facts';
import { CLUSTER_VERSION_KEY, operatorKey } from '../../../shared/domain/object-keys';
import { asConditionStatus, asString } from '../../../shared/lib/json-values';
import { parseDuration } from '../../../shared/lib/time';
import { listImpliedFailing } from '../kube/status-conditions';
import { CSV_TABLE } from './csv-table';
import { EVENT_TABLE } from './event-table';
import { SUBJECT_TABLES } from './subject-tables';
import {
  AGE,
  GAP,
  NAME,
  STATUS,
  VERSION,
  emitStatusRows,
  getName,
  optionalCell,
  requiredCell,
  type Cells,
  type RowStatus,
  type TableKind,
} from './table-rows';

/** Without a header, only so wide a gap shows that the VERSION cell is blank. */
const BLANK_VERSION = String.raw` {8,200}|\t{2,30}`;
const ANY_STATUS = new RegExp(STATUS);
const STATUS_CELL = optionalCell(STATUS);
const SINCE_CELL = optionalCell(`${AGE}|<\\w+>`);
const COMMON_CELLS = { VERSION: optionalCell(VERSION), AVAILABLE: STATUS_CELL, PROGRESSING: STATUS_CELL };
/** Matches the start of a row, such as `dns 4.16.3 True`, or a row that is cut off, such as `dns 4.16.3 Tr`. */
const ROW_START = String.raw`^[\s|]*${NAME}[\s|]+(?:${VERSION}[\s|]+)?${STATUS}\b`;
const DAMAGED_STATUS_ROW = new RegExp(String.raw`${ROW_START}|^\s*${NAME}\s+${VERSION}\s*\w{0,6}$`);
/** `oc get co` shows the message of the first condition that is in its bad status, in this order. */
const BAD_STATUSES: Record<string, string> = { Available: 'False', Degraded: 'True', Progressing: 'True' };
const TARGET_VERSION = /(?:towards|apply) (\d[^\s:]*)/; // Working towards 4.17.1: 10% complete

const hasConditionStatus = (text: string): boolean => ANY_STATUS.test(text);

/** The SINCE column is the age of one condition, `sinceType`, and says nothing about the others. */
function parseConditionCells(cells: Cells, types: string[], sinceType: string): Condition[] {
  return types.flatMap((type) => {
    const status = asConditionStatus(cells[type.toUpperCase()]);
    const age = type === sinceType ? (parseDuration(cells.SINCE ?? '') ?? undefined) : undefined;
    return status ? [{ type, status, reason: '', message: '', age }] : [];
  });
}

function parseOperatorRow(cells: Cells): RowStatus {
  const conditions = parseConditionCells(cells, ['Available', 'Progressing', 'Degraded'], 'Available');
  const badConditions = conditions.filter(({ type, status }) => status === BAD_STATUSES[type]);
  const firstBad = minBy(badConditions, ({ type }) => Object.keys(BAD_STATUSES).indexOf(type));
  if (firstBad) firstBad.message = asString(cells.MESSAGE);
  const versions = cells.VERSION ? [{ name: 'operator', version: cells.VERSION }] : [];
  return { object: operatorKey(getName(cells)), conditions, versions: 'VERSION' in cells ? versions : undefined };
}

function parseClusterVersionRow(cells: Cells): RowStatus {
  const message = asString(cells.STATUS);
  const conditions = parseConditionCells(cells, ['Available', 'Progressing'], 'Progressing');
  for (const condition of conditions) if (condition.type === 'Progressing') condition.message = message;
  conditions.push(...listImpliedFailing(message));
  // VERSION is the last completed version. The target of an update is only in the message.
  const isUpdating = cells.PROGRESSING === 'True';
  const target = (isUpdating && TARGET_VERSION.exec(message)?.[1]) || cells.VERSION;
  const history = isUpdating ? [{ version: target ?? '', completed: false, from: null, to: null }] : [];
  if (cells.VERSION) history.push({ version: cells.VERSION, completed: true, from: null, to: null });
  const versions = target ? [{ name: 'operator', version: target }] : undefined;
  return { object: CLUSTER_VERSION_KEY, conditions, versions, history };
}

export const OPERATOR_TABLE: TableKind = {
  format: 'operator table',
  header: 'AVAILABLE PROGRESSING DEGRADED',
  cellPatterns: { NAME: requiredCell(NAME), ...COMMON_CELLS, DEGRADED: STATUS_CELL, SINCE: SINCE_CELL },
  freeTextColumn: 'MESSAGE',
  lastNeededColumn: 'SINCE',
  damagedRow: DAMAGED_STATUS_ROW,
  headerlessRow: new RegExp(
    String.raw`(?<![\w./-])(?:clusteroperator[a-z.]{0,30}/)?(?<NAME>[a-z][a-z0-9-]{0,100})(?:${GAP}(?<VERSION>${VERSION})${GAP}|${BLANK_VERSION})` +
      String.raw`(?<AVAILABLE>${STATUS})${GAP}(?<PROGRESSING>${STATUS})${GAP}(?<DEGRADED>${STATUS})${GAP}(?<SINCE>${AGE})\b`,
    'g',
  ),
  mayHaveHeaderlessRows: hasConditionStatus,
  jsonCommand: 'oc get co -o json',
  read: (rows, context) => emitStatusRows(rows, context, parseOperatorRow),
};

const CLUSTER_VERSION_TABLE: TableKind = {
  format: 'clusterversion table',
  header: 'AVAILABLE PROGRESSING SINCE STATUS',
  cellPatterns: { NAME: /^(?:\S+\/)?version$/, ...COMMON_CELLS, SINCE: SINCE_CELL },
  freeTextColumn: 'STATUS',
  lastNeededColumn: 'STATUS',
  damagedRow: DAMAGED_STATUS_ROW,
  headerlessRow: new RegExp(
    String.raw`\b(?<NAME>version)${GAP}(?<VERSION>${VERSION})${GAP}(?<AVAILABLE>${STATUS})${GAP}(?<PROGRESSING>${STATUS})${GAP}` +
      String.raw`(?<SINCE>${AGE})${GAP}(?<STATUS>(?:Cluster version is|Working towards|Unable to apply|Error while reconciling) \S{1,100})`,
    'g',
  ),
  mayHaveHeaderlessRows: hasConditionStatus,
  jsonCommand: 'oc get clusterversion -o json',
  read: (rows, context) => emitStatusRows(rows, context, parseClusterVersionRow),
};

export const TABLE_KINDS = [OPERATOR_TABLE, CLUSTER_VERSION_TABLE, CSV_TABLE, EVENT_TABLE, ...SUBJECT_TABLES];
