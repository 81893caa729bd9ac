// Reads status conditions, also those that were detached from their object by jq or by hand.
import type { Condition, StatusFact } from '../../../shared/domain/facts';
import { CLUSTER_VERSION_KEY, operatorKey } from '../../../shared/domain/object-keys';
import { truncate } from '../../../shared/format/values';
import { shortHash } from '../../../shared/lib/hash';
import { asConditionStatus, asObject, asObjects, asString, type JsonObject } from '../../../shared/lib/json-values';
import { SECOND, parseTime } from '../../../shared/lib/time';
import { LIMITS, truncateWellFormed } from '../io/read-limits';
import type { ReadContext, Recognized } from '../read-context';

const MAX_MESSAGE_LENGTH = 16_000;
/** Matches `2025-03-04T10:00:00Z Available=True AsExpected: `, which a message follows. A `-` stands for a blank. */
const CONDITION_LINE = /^\s*(\S{20,35}) ([A-Z]\w{0,80})=(True|False|Unknown) ([\w:-]{0,2000}):(?: |$)/;
const FAILING_MESSAGE = /^(?:Unable to apply|Error while reconciling)/;
const SELECTS_STATUS = /\.status\b/;
const NAMES_CLUSTER_VERSION = /\bclusterversions?\b/;
const OPERATOR_ARGUMENT = /\b(?:co|clusteroperators?)[ /]+([a-z][a-z0-9-]*)/; // oc get co dns
const OPERATOR_IN_JQ_FILTER = /\b(?:co|clusteroperators?)\b.*\.metadata\.name ?== ?"([a-z0-9-]+)"/; // .name == "dns"

/** What a status fact says about its object, apart from the source and the time. */
export type StatusContent = Pick<StatusFact, 'conditions' | 'versions' | 'history'>;

export function parseConditions(objectStatus: JsonObject): Condition[] {
  return asObjects(objectStatus.conditions).flatMap((entry) => {
    const [type, status] = [asString(entry.type), asConditionStatus(entry.status)];
    const since = parseTime(entry.lastTransitionTime) ?? undefined;
    const message = truncate(asString(entry.message), MAX_MESSAGE_LENGTH);
    return type && status ? [{ type, status, reason: asString(entry.reason), message, since }] : [];
  });
}

/** The ClusterVersion's Progressing message has these words only while it is Failing=True. */
export const listImpliedFailing = (message: string): Condition[] =>
  FAILING_MESSAGE.test(message) ? [{ type: 'Failing', status: 'True', reason: '', message }] : [];

/** Builds a status fact for pasted text, all but its content. The hash of `content` tells undated pastes apart. */
export function buildPastedStatus(object: string, content: unknown, line: number, context: ReadContext) {
  const batch = shortHash(JSON.stringify(content), 8);
  return { kind: 'status', object, via: 'text', at: context.lastDate, precision: SECOND, order: line, batch } as const;
}

/** Returns the key of the object whose status a command prints. */
function findCommandTarget(command: string): string | null {
  if (!SELECTS_STATUS.test(command)) return null;
  if (NAMES_CLUSTER_VERSION.test(command)) return CLUSTER_VERSION_KEY;
  const name = (OPERATOR_IN_JQ_FILTER.exec(command) ?? OPERATOR_ARGUMENT.exec(command))?.[1];
  return name ? operatorKey(name) : null;
}

/** Only the command right above detached conditions says whose they are. */
function emitDetachedConditions(conditions: Condition[], line: number, context: ReadContext): true {
  const { state } = context;
  const command = context.inCommandOutput ? context.command : '';
  if (state.commandTarget?.command !== command) state.commandTarget = { command, object: findCommandTarget(command) };
  const { object } = state.commandTarget;
  if (!object)
    return context.skip(line, 'nothing says whose condition this is. Attach the whole object: oc get … -o json');
  context.emit(line, { ...buildPastedStatus(object, conditions, line, context), conditions });
  return context.acceptRecords('conditions');
}

/** Reads one condition, a status, or an object that has only its status left. */
export function readDetachedConditions(value: JsonObject, line: number, context: ReadContext): Recognized {
  const status = value.conditions ? value : asObject(value.status);
  const isCondition = Boolean(value.lastTransitionTime ?? (value.reason && value.type));
  const conditions = parseConditions(isCondition ? { conditions: [value] } : status);
  return conditions.length > 0 && emitDetachedConditions(conditions, line, context);
}

export function readConditionLine(text: string, line: number, context: ReadContext): Recognized {
  const [prefix = '', time, type = '', statusText, reason = ''] = CONDITION_LINE.exec(text) ?? [];
  const [since, status] = [parseTime(time), asConditionStatus(statusText)];
  if (since === null || !status) return false;
  const parseCell = (cell: string): string =>
    cell === '-' ? '' : truncateWellFormed(cell, LIMITS.conditionMessageLength);
  const message = parseCell(text.slice(prefix.length).trim());
  return emitDetachedConditions([{ type, status, since, reason: parseCell(reason), message }], line, context);
}
