// Reads the intervals of the openshift/origin test monitor. Every format is first turned into the oldest, one string
// of `key/value` tags and a message: `clusteroperator/dns condition/Available status/False reason/NoPods changed: …`.
import type { Condition, StatusFact } from '../../../shared/domain/facts';
import { CLUSTER_VERSION_KEY, objectKey, operatorKey } from '../../../shared/domain/object-keys';
import { asConditionStatus, asObject, asString, isObject, type JsonObject } from '../../../shared/lib/json-values';
import { MILLISECOND, SECOND, parseTime } from '../../../shared/lib/time';
import { LIMITS, truncateWellFormed } from '../io/read-limits';
import { kindToResource } from '../kube/resource-names';
import { emitNote, type MessageOrigin } from '../logs/message-facts';
import { readMessage } from '../logs/operator-messages';
import type { ReadContext, Recognized } from '../read-context';
import { readContextInterval } from './context-intervals';
import { parseTags, type MonitorInterval } from './interval-tags';
import { readSubjectInterval } from './subject-intervals';

const OPERATOR_OR_VERSION_LOCATOR = /^cluster(operator|version)\/([\w.-]{1,253})/;
/** Matches the early wording without tags: `clusteroperator/dns changed Available to False: NoPods: `. */
const UNTAGGED_CHANGE = /^\S{1,300} changed (\w{1,80}) to (True|False|Unknown)(?:: (\w{1,500})(?=:))?:? ?/;
const CONDITION_TAGS = /^(?:[\w-]{1,40}\/\S* ?){1,12}(?:changed: ?)?/;
const EVENT_TAGS = /^(?:[\w-]{1,40}\/\S* ){1,20}/;
const WORKLOAD_TAG = /^(?:\S{1,300} ){0,4}?(deployment|daemonset|statefulset|job|pod|node)\/(\S{1,253})/;
const VERSION_CHANGE = /(?:versions:|,) operator (\S{1,200}) -> ([^\s,]{1,200})/; // versions: operator 4.16.3 -> 4.17.1
const REPEAT_COUNT = /\((\d{1,9}) times\)/;
const TRAILING_REPEAT_COUNT = / \(\d+ times\)$/;
const SAYS_CHANGED = / changed\b/;
/** Begins a span in which the ClusterVersion kept one message. Its status does not change when the span ends. */
const SPAN_OF_MESSAGE = 'stayed in ';
const SPACE = /\s/;

const findTag = (text: string, key: string): string => new RegExp(`(?:^| )${key}/(\\S{1,2000})`).exec(text)?.[1] ?? '';

function parseCondition(text: string): Condition | null {
  const untagged = UNTAGGED_CHANGE.exec(text);
  const type = untagged?.[1] ?? findTag(text, 'condition');
  const status = asConditionStatus(untagged?.[2] ?? findTag(text, 'status'));
  if (!type || !status) return null;
  const prefix = (untagged ?? CONDITION_TAGS.exec(text))?.[0] ?? '';
  const message = truncateWellFormed(text.slice(prefix.length).trim(), LIMITS.conditionMessageLength);
  return { type, status, reason: untagged?.[3] ?? findTag(text, 'reason'), message, change: {} };
}

/** Reads an interval that the monitor copied from a Kubernetes event. */
function readEventInterval({ text, from, yearless }: MonitorInterval, line: number, context: ReadContext): void {
  const namespace = findTag(text, 'ns') || findTag(text, 'namespace');
  const origin: MessageOrigin = { via: 'event', at: from, yearless, precision: SECOND, order: line, line, namespace };
  readMessage(text, origin, context);
  const count = Number(REPEAT_COUNT.exec(text)?.[1] ?? findTag(text, 'count'));
  if (!Number.isFinite(count) || count < 2) return;
  const [, kind = 'namespace', name = namespace] = WORKLOAD_TAG.exec(text) ?? [];
  const object = objectKey(kindToResource(kind), kind === 'node' || kind === 'namespace' ? '' : namespace, name);
  const message = text.replace(EVENT_TAGS, '').replace(TRAILING_REPEAT_COUNT, '');
  emitNote({ object, topic: 'event', reason: findTag(text, 'reason'), message }, { ...origin, count }, context);
}

/** The intervals that are not about conditions show when the monitor ran, and so when it would have seen a change. */
function extendMonitorSpan({ from, to }: MonitorInterval, line: number, context: ReadContext): void {
  const span = context.state.monitorSpan ?? { from, to: from };
  if (!context.state.monitorSpan) context.onEnd.push(() => context.emitCoverage(line, 'conditions', span));
  span.from = Math.min(span.from, from);
  span.to = Math.max(span.to, to ?? from);
  context.state.monitorSpan = span;
}

export function emitInterval(interval: MonitorInterval, line: number, context: ReadContext): true {
  const { text, from, to, yearless } = interval;
  const [, kind, name = ''] = OPERATOR_OR_VERSION_LOCATOR.exec(text) ?? [];
  const object = kind === 'operator' ? operatorKey(name) : CLUSTER_VERSION_KEY;
  // One blip may come both as two instants and as a span. They are stored apart, and the model matches them up.
  const via = to === from && !interval.isState ? 'monitor' : 'span';
  const precision = via === 'monitor' && from % SECOND ? MILLISECOND : SECOND;
  const fact: StatusFact = { kind: 'status', object, via, at: from, yearless, precision, order: line, conditions: [] };
  const condition = kind ? parseCondition(text) : null;
  const { repeatedIntervals } = context.state;
  repeatedIntervals.moveTo(from);
  if (!condition) {
    if (!yearless) extendMonitorSpan(interval, line, context);
    const [, previous, version] = (kind === 'operator' && VERSION_CHANGE.exec(text)) || [];
    if (version) {
      const versions = [{ name: 'operator', version: asString(version) }];
      context.emit(line, { ...fact, versions, previousVersion: asString(previous) });
    } else readEventInterval(interval, line, context);
    const tagged = parseTags(interval, line);
    readContextInterval(tagged, context);
    readSubjectInterval(tagged, context);
    return context.acceptRecords('intervals');
  }
  if (repeatedIntervals.isListedAgain(interval)) return context.acceptRecords('intervals');
  const { order, endOrder } = repeatedIntervals.takeOrders(`${object} ${condition.type} ${via}`, line);
  context.emit(line, { ...fact, order, conditions: [condition], until: to ?? undefined });
  if (to !== null && to >= from && via === 'span' && !condition.message.startsWith(SPAN_OF_MESSAGE)) {
    // After a span the condition has the opposite status, or its healthy one if it was Unknown.
    const { type, status } = condition;
    const endsAsFalse = status === 'True' || (status === 'Unknown' && type !== 'Available');
    const after: Condition = { type, status: endsAsFalse ? 'False' : 'True', reason: '', message: '', change: {} };
    // Within one second, a span ends after its own start but before the start of the next span.
    const ending = { ...fact, at: to, order: to === from ? endOrder : 0, conditions: [after] };
    // The monitor closes all open spans when it stops, and that is no recovery. The model finds the less plain cases.
    context.onEnd.push(() => to !== context.state.monitorSpan?.to && context.emit(line, ending));
  }
  return context.acceptRecords('intervals');
}

function formatTags(tags: unknown): string {
  const entries = Object.entries(asObject(tags));
  return entries.map(([key, value]) => `${key}/${asString(value).split(SPACE, 1)[0]}`).join(' ');
}

function formatMessage(message: unknown): string {
  if (!isObject(message)) return asString(message);
  const annotations = asObject(message.annotations);
  const tags = formatTags({ ...annotations, reason: message.reason || annotations.reason });
  return `${tags} ${asString(message.humanMessage)}`;
}

/** Some versions of the monitor write a structured locator and message under temporary names, beside the strings. */
function preferStructured(plain: unknown, structured: unknown): unknown {
  const { keys, annotations } = asObject(structured);
  return Object.keys(asObject(keys ?? annotations)).length > 0 ? structured : plain;
}

export function readInterval(value: JsonObject, line: number, context: ReadContext): Recognized {
  if (!('locator' in value || 'tempStructuredLocator' in value) || !('from' in value)) return false;
  const from = parseTime(value.from);
  if (from === null) return context.skip(line, 'the interval has no valid "from" time');
  const locator = preferStructured(value.locator, value.tempStructuredLocator);
  const message = preferStructured(value.message, value.tempStructuredMessage);
  const text = `${isObject(locator) ? formatTags(locator.keys) : asString(locator)} ${formatMessage(message)}`;
  const source = value.source ?? value.tempSource;
  // In the formats that name no source, only instants say "changed".
  const isState = source ? source === 'OperatorState' : typeof message === 'string' && !SAYS_CHANGED.test(text);
  const testName = asString(asObject(asObject(locator).keys)['e2e-test']);
  return emitInterval({ text, from, to: parseTime(value.to), isState, testName }, line, context);
}
