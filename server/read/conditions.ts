// Conditions that jq or a pair of scissors took out of their object. Only the command above them says whose they are.
import type { Condition } from '../../shared/domain/facts';
import { CLUSTER_VERSION_KEY, operatorKey } from '../../shared/domain/object-keys';
import { truncate } from '../../shared/format/words';
import { shortHash } from '../../shared/lib/hash';
import { asConditionStatus, asObject, asString, type JsonObject } from '../../shared/lib/json-values';
import { SECOND, parseTime } from '../../shared/lib/time';
import { conditionsOf } from './object';
import type { LineReader, ReadContext } from './read-context';

/** TIME TYPE=STATUS REASON: MESSAGE, with `-` for a blank. */
const JQ_LINE = /^\s*(\S{20,35}) ([A-Z]\w{0,80})=(True|False|Unknown) ([\w:-]{0,2000}):(?: |$)/;

function subjectOf(command: string): string | null {
  if (!/\.status\b/.test(command)) return null;
  if (/\bclusterversions?\b/.test(command)) return CLUSTER_VERSION_KEY;
  const [, asked] = /\b(?:co|clusteroperators?)[ /]+([a-z][a-z0-9-]*)/.exec(command) ?? [];
  const [, selected] = /\b(?:co|clusteroperators?)\b.*\.metadata\.name ?== ?"([a-z0-9-]+)"/.exec(command) ?? [];
  const name = selected ?? asked;
  return name ? operatorKey(name) : null;
}

const subjects = new WeakMap<ReadContext, { command: string; object: string | null }>();

function hear(conditions: Condition[], line: number, reading: ReadContext): true {
  const command = reading.answering ? reading.command : '';
  if (subjects.get(reading)?.command !== command) subjects.set(reading, { command, object: subjectOf(command) });
  const object = subjects.get(reading)?.object;
  if (!object)
    return reading.skip(line, 'nothing says whose condition this is. Attach the whole object: oc get … -o json');
  const batch = shortHash(JSON.stringify(conditions), 8);
  const at = reading.clock;
  reading.emit(line, { kind: 'status', object, via: 'text', at, precision: SECOND, order: line, batch, conditions });
  return reading.record('conditions');
}

export function readLooseConditions(value: JsonObject, line: number, reading: ReadContext): boolean {
  const conditions = conditionsOf(
    value.lastTransitionTime ? { conditions: [value] } : value.conditions ? value : asObject(value.status),
  );
  return conditions.length > 0 && hear(conditions, line, reading);
}

export const readConditionLine: LineReader = (text, line, reading) => {
  const [head = '', time, type = '', state, reason = ''] = JQ_LINE.exec(text) ?? [];
  const [since, status] = [parseTime(time), asConditionStatus(state)];
  if (since === null || !status) return false;
  const filled = (cell: string): string => (cell === '-' ? '' : asString(truncate(cell, 4000)));
  return hear(
    [{ type, status, since, reason: filled(reason), message: filled(text.slice(head.length).trim()) }],
    line,
    reading,
  );
};
