// Describes the table of `oc get events` and `oc events`.
import { objectKey } from '../../../shared/domain/object-keys';
import { asNumber, asString } from '../../../shared/lib/json-values';
import { MINUTE, SECOND, parseDuration } from '../../../shared/lib/time';
import { emitEvent } from '../kube/kube-event';
import { findNamespaceFlag, kindToResource } from '../kube/resource-names';
import type { ReadContext } from '../read-context';
import { AGE, GAP, requiredCell, type Cells, type TableKind, type TableRow } from './table-rows';

const LAST_SEEN = String.raw`(?:${AGE}|<\w{1,20}>)(?: \(x\d{1,12} over [\w<>]{1,20}\))?`;
const LAST_SEEN_PARTS = / \(x| over |\)/; // 5m (x25 over 2h)
const NAMESPACE = String.raw`(?<NAMESPACE>[a-z0-9-]{1,63})${GAP}`;
const CELLS_BEFORE_MESSAGE = String.raw`(?<lastSeen>${LAST_SEEN})${GAP}(?<TYPE>Normal|Warning)${GAP}(?<REASON>\S{1,200})${GAP}(?<OBJECT>[A-Za-z0-9]{1,80}/\S{1,253})(?:\s|$)`;
/** grep may have put a file name or a line number before the row. */
const FIRST_ROW = new RegExp(String.raw`^\s{0,40}(?:\S{1,600}:)?(?:${NAMESPACE})?${CELLS_BEFORE_MESSAGE}`);
const LATER_ROW = new RegExp(String.raw`(?<=\s)${CELLS_BEFORE_MESSAGE}`, 'g');
const LATER_ROW_WITH_NAMESPACE = new RegExp(String.raw`(?<=\s)${NAMESPACE}${CELLS_BEFORE_MESSAGE}`, 'g');

/** `-o wide` prints FIRST SEEN, COUNT and NAME after the message. An event's name ends in a hexadecimal time. */
const WIDE_ENDING = new RegExp(
  String.raw`\s(?<firstSeen>${AGE}|<\w{1,20}>)${GAP}(?<count>\d{1,12})${GAP}\S{1,253}\.[0-9a-f]{16}$`,
);
/** It prints SUBOBJECT and SOURCE before the message. Either may be blank, so only a column's gap shows a source. */
const WIDE_START = /^(?:spec\.\w{1,30}\{\S{1,253}\}\s{1,400})?(?:[\w./-]{1,253}(?:, \S{1,253})?(?:\t| {2}))?/;

function splitMessageCell(text: string): Cells {
  const ending = WIDE_ENDING.exec(text);
  if (!ending) return { MESSAGE: text };
  const message = text.slice(0, ending.index).trimEnd().replace(WIDE_START, '').trimStart();
  return { MESSAGE: message, 'FIRST SEEN': ending.groups?.firstSeen, COUNT: ending.groups?.count };
}

/** A line holds several rows if the line breaks were lost. */
function splitHeaderlessLine(text: string): Cells[] {
  const first = FIRST_ROW.exec(text);
  if (!first) return [];
  const rest = text.slice(first[0].length);
  const later = [...rest.matchAll(first.groups?.NAMESPACE ? LATER_ROW_WITH_NAMESPACE : LATER_ROW)];
  return [first, ...later].map((row, index) => {
    const { lastSeen, ...cells } = row.groups ?? {};
    const message = rest.slice(row === first ? 0 : row.index + row[0].length, later[index]?.index);
    return { ...cells, 'LAST SEEN': lastSeen, ...splitMessageCell(message.trim()) };
  });
}

/** `oc events` has the count and the first time in LAST SEEN, and `oc get events -o wide` has columns for them. */
function parseOccurrences(cells: Cells) {
  const [age = '', countText = cells.COUNT, firstAge = cells['FIRST SEEN']] =
    cells['LAST SEEN']?.split(LAST_SEEN_PARTS) ?? [];
  const [ago, firstAgo, count] = [parseDuration(age) ?? 0, parseDuration(firstAge ?? ''), asNumber(countText) ?? 1];
  const duration = count > 1 && firstAgo !== null ? Math.max(0, firstAgo - ago) : undefined;
  return { ago, count, duration, precision: age.endsWith('s') ? SECOND : MINUTE };
}

function readEventRows(rows: TableRow[], context: ReadContext): void {
  for (const { cells, line } of rows) {
    const { ago, ...occurrences } = parseOccurrences(cells);
    const time = context.lastDate === null ? { at: null, ago } : { at: context.lastDate - ago };
    const [kind = '', name = ''] = asString(cells.OBJECT).split('/');
    const namespace = asString(cells.NAMESPACE ?? findNamespaceFlag(context.command));
    const object = objectKey(kindToResource(kind), namespace, name);
    const { TYPE: type, REASON: reason, MESSAGE: message } = cells;
    const event = { object, type: asString(type), reason: asString(reason), message: asString(message) };
    emitEvent(event, { via: 'event', ...time, ...occurrences, order: line, line, namespace }, context);
  }
}

export const EVENT_TABLE: TableKind = {
  format: 'events',
  header: 'LAST SEEN TYPE REASON OBJECT',
  cellPatterns: { 'LAST SEEN': requiredCell(LAST_SEEN), TYPE: /^(?:Normal|Warning)$/, OBJECT: /^\S+$/ },
  freeTextColumn: 'MESSAGE',
  lastNeededColumn: 'MESSAGE',
  damagedRow: /\s(?:Normal|Warning)\s/,
  splitHeaderlessLine,
  jsonCommand: 'oc get events -A -o json',
  read: readEventRows,
};
