// The tables of `oc get co`, `clusterversion`, `csv` and `events`.
import type { Condition, StatusFact } from '../../shared/domain/facts';
import { CLUSTER_SERVICE_VERSIONS, CLUSTER_VERSION_KEY, objectKey, operatorKey } from '../../shared/domain/object-keys';
import { shortHash } from '../../shared/lib/hash';
import { asConditionStatus, asNumber, asString } from '../../shared/lib/json-values';
import { SECOND, parseDuration } from '../../shared/lib/time';
import { hearEvent } from './event';
import { namespaceIn, resourceOf } from './kinds';
import type { ReadContext } from './read-context';

export type Row = Record<string, string | undefined>;
export type Rows = { row: Row; line: number }[];

export interface TableKind {
  format: string;
  /** Titles that its header has side by side. */
  header: string;
  cells: Record<string, RegExp>;
  freeText: string[];
  /** The last column that is read and is not free text. */
  lastCell: string;
  looksLikeRow: RegExp;
  bareRow?: RegExp;
  /** What to run when the table is past reading. */
  command: string;
  read(rows: Rows, reading: ReadContext, whole: boolean): void;
}

const STATE = '(?:True|False|Unknown)';
const AGE = String.raw`(?:\d{1,4}[smhdy]){1,2}`;
const VERSION = String.raw`v?\d[\w.+-]{0,100}`;
const NAME = String.raw`(?:[a-z.]{1,60}/)?[a-z0-9][a-z0-9.-]{0,252}`;
const cell = (pattern: string): RegExp => new RegExp(`^(?:${pattern})?$`);
const STATUS_CELLS = {
  VERSION: cell(VERSION),
  AVAILABLE: cell(STATE),
  PROGRESSING: cell(STATE),
  SINCE: cell(`${AGE}|<\\w+>`),
};
const HAS_STATES = new RegExp(
  String.raw`^[\s|]*${NAME}[\s|]+(?:${VERSION}[\s|]+)?${STATE}\b|^\s*${NAME}\s+${VERSION}\s*\w{0,6}$`,
);
const GAP = String.raw`\s{1,200}`;

const nameIn = (row: Row): string => row.NAME?.split('/').at(-1) ?? '';

/** SINCE is the age of one condition, `dated`, and of nothing else. */
function conditionsIn(row: Row, types: string[], dated: string, message: string): Condition[] {
  const conditions = types.flatMap((type): Condition[] => {
    const status = asConditionStatus(row[type.toUpperCase()]);
    const age = type === dated ? (parseDuration(row.SINCE ?? '') ?? undefined) : undefined;
    return status ? [{ type, status, reason: '', message: '', age }] : [];
  });
  // The message is that of the first condition in a bad state, in this order.
  const bad = ['AvailableFalse', 'DegradedTrue', 'ProgressingTrue'].map((state) =>
    conditions.find((c) => c.type + c.status === state),
  );
  const speaker = bad.find(Boolean);
  if (speaker) speaker.message = asString(message);
  return conditions;
}

/** Rows have an order and no times. A `date` before them dates a listing; one on each side bounds a watch. */
function emitRows(
  rows: Rows,
  reading: ReadContext,
  factOf: (row: Row) => Pick<StatusFact, 'object' | 'conditions' | 'versions' | 'history'>,
): void {
  const start = reading.clock;
  const seen = new Set<string>();
  const repeat = rows.findIndex(({ row }) => seen.size === seen.add(nameIn(row)).size);
  const batch = shortHash(JSON.stringify(rows.map(({ row }) => row)), 8);
  reading.untilClock.push((end) => {
    const length = start !== null && end !== null && end > start && repeat >= 0 ? end - start : null;
    if (length)
      reading.assume('Rows of a watch have no times; they are spread evenly between the date lines around them.');
    for (const [index, { row, line }] of rows.entries()) {
      const later = repeat >= 0 && index >= repeat;
      const offset = length && later ? Math.round((length * (index - repeat + 1)) / (rows.length - repeat + 1)) : 0;
      const at = start === null || (repeat >= 0 && !length) ? null : start + offset;
      const times = { at, until: length ? (at ?? undefined) : undefined, precision: length && later ? length : SECOND };
      reading.emit(line, { kind: 'status', via: 'text', ...times, order: line, batch, ...factOf(row) });
    }
    if (length && start && end)
      reading.emit(rows[0]?.line ?? 1, {
        kind: 'coverage',
        signal: 'conditions',
        at: end,
        from: start,
        to: end,
        slack: 0,
      });
  });
}

const operators: TableKind = {
  format: 'operator table',
  header: 'AVAILABLE PROGRESSING DEGRADED',
  cells: { NAME: new RegExp(`^${NAME}$`), ...STATUS_CELLS, DEGRADED: cell(STATE) },
  freeText: ['MESSAGE'],
  lastCell: 'SINCE',
  looksLikeRow: HAS_STATES,
  bareRow: new RegExp(
    String.raw`(?<![\w./-])(?:clusteroperator[a-z.]{0,30}/)?(?<NAME>[a-z][a-z0-9-]{0,100})(?:${GAP}(?<VERSION>${VERSION})${GAP}| {8,200}|\t{2,30})` +
      String.raw`(?<AVAILABLE>${STATE})${GAP}(?<PROGRESSING>${STATE})${GAP}(?<DEGRADED>${STATE})${GAP}(?<SINCE>${AGE})\b`,
    'g',
  ),
  command: 'oc get co -o json',
  read: (rows, reading) =>
    emitRows(rows, reading, (row) => ({
      object: operatorKey(nameIn(row)),
      conditions: conditionsIn(row, ['Available', 'Progressing', 'Degraded'], 'Available', row.MESSAGE ?? ''),
      versions: 'VERSION' in row ? (row.VERSION ? [{ name: 'operator', version: row.VERSION }] : []) : undefined,
    })),
};

const release: TableKind = {
  format: 'clusterversion table',
  header: 'AVAILABLE PROGRESSING SINCE STATUS',
  cells: { NAME: /^(?:\S+\/)?version$/, ...STATUS_CELLS },
  freeText: ['STATUS'],
  lastCell: 'STATUS',
  looksLikeRow: HAS_STATES,
  bareRow: new RegExp(
    String.raw`\b(?<NAME>version)${GAP}(?<VERSION>${VERSION})${GAP}(?<AVAILABLE>${STATE})${GAP}(?<PROGRESSING>${STATE})${GAP}` +
      String.raw`(?<SINCE>${AGE})${GAP}(?<STATUS>(?:Cluster version is|Working towards|Unable to apply|Error while reconciling) \S{1,100})`,
    'g',
  ),
  command: 'oc get clusterversion -o json',
  read: (rows, reading) =>
    emitRows(rows, reading, (row) => {
      const said = asString(row.STATUS);
      const moving = row.PROGRESSING === 'True';
      // VERSION is the last completed one; the target is only in the text.
      const target = (moving && /(?:towards|apply) (\d[^\s:]*)/.exec(said)?.[1]) || row.VERSION;
      const versions = [...(moving ? [target ?? ''] : []), ...(row.VERSION ? [row.VERSION] : [])];
      const conditions = conditionsIn(row, ['Available', 'Progressing'], 'Progressing', '').map((c) => ({
        ...c,
        message: c.type === 'Progressing' ? said : '',
      }));
      if (/^(?:Unable to apply|Error while reconciling)/.test(said))
        conditions.push({ type: 'Failing', status: 'True', reason: '', message: said });
      return {
        object: CLUSTER_VERSION_KEY,
        conditions,
        versions: target ? [{ name: 'operator', version: target }] : undefined,
        history: versions.map((version, index) => ({ version, completed: !moving || index > 0, from: null, to: null })),
      };
    }),
};

const csvs: TableKind = {
  format: 'csv table',
  header: 'REPLACES PHASE',
  cells: {
    NAME: new RegExp(`^${NAME}$`),
    VERSION: new RegExp(`^${VERSION}$`),
    PHASE: cell('Pending|InstallReady|Installing|Succeeded|Failed|Replacing|Deleting|Unknown'),
  },
  freeText: [],
  lastCell: 'PHASE',
  looksLikeRow: /^\s*[a-z]\S* .* (?:Pending|InstallReady|Installing|Succeeded|Failed|Replacing|Deleting)\s*$/,
  command: 'oc get csv -A -o json',
  read(rows, reading, whole) {
    const asked = namespaceIn(reading.command);
    for (const { row, line } of rows) {
      const phases = row.PHASE ? [{ at: null, phase: row.PHASE, reason: '', message: '' }] : [];
      const object = objectKey(CLUSTER_SERVICE_VERSIONS, asString(row.NAMESPACE ?? asked), nameIn(row));
      reading.emit(line, { kind: 'snapshot', object, via: 'text', at: null, order: 0, latest: null, phases });
    }
    const unfiltered = /\b(?:csvs?|clusterserviceversions?)(?: +(?:-n|--namespace)[= ]?\S+)? *$/.test(reading.command);
    if (whole && asked && unfiltered && rows[0]) {
      reading.emit(rows[0].line, {
        kind: 'listing',
        at: null,
        resource: CLUSTER_SERVICE_VERSIONS,
        namespace: asked,
        names: rows.map(({ row }) => nameIn(row)),
      });
    }
  },
};

const events: TableKind = {
  format: 'events',
  header: 'LAST SEEN TYPE REASON OBJECT',
  cells: {
    'LAST SEEN': new RegExp(String.raw`^(?:${AGE}|<\w+>)(?: \(x\d+ over \w+\))?$`),
    TYPE: /^(?:Normal|Warning)$/,
    OBJECT: /^\S+$/,
  },
  freeText: ['MESSAGE'],
  lastCell: 'MESSAGE',
  looksLikeRow: /\s(?:Normal|Warning)\s/,
  command: 'oc get events -A -o json',
  read(rows, reading) {
    for (const { row, line } of rows) {
      const [age = '', count = row.COUNT] = row['LAST SEEN']?.split(/ \(x| over/) ?? [];
      const ago = parseDuration(age) ?? 0;
      const [kind = '', name = ''] = asString(row.OBJECT).split('/');
      const namespace = asString(row.NAMESPACE ?? namespaceIn(reading.command));
      const time = reading.clock === null ? { at: null, ago } : { at: reading.clock - ago };
      const saying = {
        via: 'event',
        ...time,
        precision: age.endsWith('s') ? SECOND : 60 * SECOND,
        order: line,
        count: asNumber(count) ?? 1,
        line,
        namespace,
      } as const;
      hearEvent(
        {
          object: objectKey(resourceOf(kind), namespace, name),
          type: asString(row.TYPE),
          reason: asString(row.REASON),
          message: asString(row.MESSAGE),
        },
        saying,
        reading,
      );
    }
  },
};

export const TABLES = [operators, release, csvs, events] as const;
