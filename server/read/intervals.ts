// Intervals of the openshift/origin test monitor. Every form is first put into the oldest: one string.
import type { Condition, StatusFact } from '../../shared/domain/facts';
import { CLUSTER_VERSION_KEY, objectKey, operatorKey } from '../../shared/domain/object-keys';
import { truncate } from '../../shared/format/words';
import {
  asConditionStatus,
  asNumber,
  asObject,
  asString,
  isObject,
  type JsonObject,
} from '../../shared/lib/json-values';
import { MILLISECOND, SECOND, parseTime } from '../../shared/lib/time';
import { resourceOf } from './kinds';
import { note, readMessage } from './messages';
import type { ReadContext } from './read-context';

interface Interval {
  text: string;
  from: number;
  /** Null: it had not ended. */
  to: number | null;
  yearless?: true;
  /** A state that the monitor derived, though whole seconds may make it look like an instant. */
  span?: boolean;
}

/** The time that a file's other intervals cover. The monitor ends open spans at its end; that is no recovery. */
const runs = new WeakMap<ReadContext, { from: number; to: number; line: number }>();

const tag = (text: string, key: string): string => new RegExp(`(?:^| )${key}/(\\S{1,2000})`).exec(text)?.[1] ?? '';

function conditionIn(text: string): Condition | null {
  const old = /^\S{1,300} changed (\w{1,80}) to (True|False|Unknown)(?:: (\w{1,500})(?=:))?:? ?/.exec(text);
  const [type, status] = [old?.[1] ?? tag(text, 'condition'), asConditionStatus(old?.[2] ?? tag(text, 'status'))];
  if (!type || !status) return null;
  const message = text.slice((old ?? /^(?:[\w-]{1,40}\/\S* ?){1,12}(?:changed: ?)?/.exec(text))?.[0].length);
  return {
    type,
    status,
    reason: old?.[3] ?? tag(text, 'reason'),
    message: asString(truncate(message.trim(), 4000)),
    change: {},
  };
}

function hearOther({ text, from, yearless }: Interval, line: number, reading: ReadContext): void {
  const namespace = tag(text, 'ns') || tag(text, 'namespace');
  const count = asNumber(/\((\d{1,9}) times\)/.exec(text)?.[1] ?? tag(text, 'count')) ?? 1;
  const saying = { via: 'event', at: from, yearless, precision: SECOND, order: line, line, namespace } as const;
  readMessage(text, saying, reading);
  if (count < 2) return;
  const [, kind = 'namespace', name = namespace] =
    /^(?:\S{1,300} ){0,4}?(deployment|daemonset|statefulset|job|pod|node)\/(\S{1,253})/.exec(text) ?? [];
  const object = objectKey(resourceOf(kind), /node|namespace/.test(kind) ? '' : namespace, name);
  const message = text.replace(/^(?:[\w-]{1,40}\/\S* ){1,20}/, '').replace(/ \(\d+ times\)$/, '');
  note({ ...saying, count }, reading, { object, topic: 'event', reason: tag(text, 'reason'), message });
}

export function hearInterval(interval: Interval, line: number, reading: ReadContext): true {
  const { text, from, to, yearless } = interval;
  const [, kind, name = ''] = /^cluster(operator|version)\/([\w.-]{1,253})/.exec(text) ?? [];
  const condition = kind ? conditionIn(text) : null;
  // One blip may come both as two instants and as a span. They are kept apart, and matched up in the model.
  const via = to === from && !interval.span ? 'monitor' : 'span';
  const object = kind === 'operator' ? operatorKey(name) : CLUSTER_VERSION_KEY;
  const precision = via === 'monitor' && from % SECOND ? MILLISECOND : SECOND;
  const fact: StatusFact = {
    kind: 'status',
    object,
    via,
    at: from,
    yearless,
    precision,
    order: line,
    conditions: condition ? [condition] : [],
  };
  if (!condition) {
    if (!yearless) {
      const run = runs.get(reading) ?? { from, to: from, line };
      if (!runs.has(reading)) {
        reading.untilEnd.push(() =>
          reading.emit(line, {
            kind: 'coverage',
            signal: 'conditions',
            at: run.to,
            from: run.from,
            to: run.to,
            slack: 0,
          }),
        );
      }
      runs.set(reading, Object.assign(run, { from: Math.min(run.from, from), to: Math.max(run.to, to ?? from) }));
    }
    const version = kind === 'operator' && /(?:versions:|,) operator \S{1,200} -> ([^\s,]{1,200})/.exec(text)?.[1];
    if (version) reading.emit(line, { ...fact, versions: [{ name: 'operator', version: asString(version) }] });
    else hearOther(interval, line, reading);
    return reading.record('intervals');
  }
  reading.emit(line, { ...fact, until: to ?? undefined });
  if (to !== null && to >= from && via === 'span') {
    const status =
      condition.status === 'True' || (condition.status === 'Unknown' && condition.type !== 'Available')
        ? 'False'
        : 'True';
    const ended: Condition = { type: condition.type, status, reason: '', message: '', change: {} };
    reading.untilEnd.push(() => {
      // Its order puts the end of one span before the start of the next within one second.
      if (to !== runs.get(reading)?.to)
        reading.emit(line, { ...fact, at: to, order: to === from ? line + 0.5 : 0, conditions: [ended] });
    });
  }
  return reading.record('intervals');
}

const tags = (pairs: unknown): string =>
  Object.entries(asObject(pairs))
    .map(([key, value]) => `${key}/${asString(value).split(/\s/, 1)[0]}`)
    .join(' ');

export function readInterval(value: JsonObject, line: number, reading: ReadContext): boolean {
  if (!('locator' in value || 'tempStructuredLocator' in value) || !('from' in value)) return false;
  const from = parseTime(value.from);
  if (from === null) return reading.skip(line, 'the interval has no valid "from" time');
  const structured = (plain: unknown, temporary: unknown): unknown =>
    Object.keys(asObject(asObject(temporary).keys ?? asObject(temporary).annotations)).length > 0 ? temporary : plain;
  const locator = structured(value.locator, value.tempStructuredLocator);
  const message = structured(value.message, value.tempStructuredMessage);
  const parts = [
    isObject(locator) ? tags(locator.keys) : asString(locator),
    isObject(message)
      ? `${tags({ ...asObject(message.annotations), reason: message.reason || asObject(message.annotations).reason })} ${asString(message.humanMessage)}`
      : asString(message),
  ];
  const text = parts.join(' ');
  const source = value.source ?? value.tempSource;
  // Before intervals named their source, only instants said "changed".
  const span = source ? source === 'OperatorState' : typeof message === 'string' && !/ changed\b/.test(text);
  return hearInterval({ text, from, to: parseTime(value.to), span }, line, reading);
}
