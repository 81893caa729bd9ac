// Hands a parsed JSON or YAML document to the reader that knows it. A new structured format is one line here.
import { CLUSTER_SERVICE_VERSIONS, parseObjectKey } from '../../shared/domain/object-keys';
import {
  asArray,
  asObject,
  asObjects,
  asString,
  isObject,
  tryParseJson,
  type JsonObject,
} from '../../shared/lib/json-values';
import { groupBy } from '../../shared/lib/lists';
import { readAuditEvent } from './audit';
import { readGkeEntry } from './audit-gke';
import { readLooseConditions } from './conditions';
import { readEvent } from './event';
import { readInterval } from './intervals';
import { readCiResult } from './layout';
import { LIMITS } from './limits';
import { readJsonLog, readLogLine } from './logs';
import { readObject, readOwnerLabels } from './object';
import { readPrometheus } from './prometheus';
import type { ReadContext } from './read-context';

type DocumentReader = (value: JsonObject, line: number, reading: ReadContext) => boolean;

const READERS: DocumentReader[] = [
  readAuditEvent,
  readGkeEntry,
  readEvent,
  readInterval,
  readPrometheus,
  readCiResult,
  readOwnerLabels,
];

/** The keys under which lists and log exports hold their records. */
export const LIST_KEYS = ['items', 'records', 'events', 'logEvents'];

/** What a watch event or a log service's record wraps. */
function contentsOf(value: JsonObject): unknown[] | null {
  if (isObject(value.object) && /^(?:ADDED|MODIFIED|DELETED)$/.test(asString(value.type))) return [value.object];
  if (isObject(value['@message'])) return [value['@message']];
  const loki = asObject(value.data).resultType === 'streams';
  const texts = loki
    ? asObjects(asObject(value.data).result).flatMap((stream) => asArray(stream.values).map((pair) => asArray(pair)[1]))
    : [
        value.message ??
          value['@message'] ??
          value['_raw'] ??
          value.line ??
          value.log ??
          asObject(value.properties).log,
      ];
  if (!loki && !(typeof texts[0] === 'string' && texts[0].startsWith('{"'))) return null;
  return texts.map(asString).map((text) => (text.startsWith('{') ? tryParseJson(text) : text));
}

/** One document, whose list items may arrive one at a time and before the rest of it. */
export class Document {
  private readonly keys = new Set<string>();
  private items = 0;
  /** Set once a typed list has named its kind; its items then need none. */
  listKind = '';
  /** The text is cut off or has gaps, so what an object lacks may still be there. */
  incomplete = false;

  constructor(
    private readonly reading: ReadContext,
    /** Found in the middle of prose, where braces prove nothing. */
    private readonly embedded = false,
  ) {}

  item(value: unknown, line: number, depth = 0): void {
    const { reading } = this;
    this.items += 1;
    if (depth > LIMITS.nesting) reading.refuse(line, `values are nested over ${LIMITS.nesting} deep`);
    if (Array.isArray(value)) return value.forEach((entry) => this.item(entry, line, depth + 1));
    if (typeof value === 'string' && readLogLine(value, line, reading)) return;
    if (!isObject(value)) return reading.ignore(line);
    if (READERS.some((read) => read(value, line, reading))) return;
    if (value.type === 'BOOKMARK') return void reading.record('objects', 0);
    const status = value.type === 'ERROR' ? asObject(value.object) : value;
    if (status.kind === 'Status')
      return void reading.skip(line, `the API server answered with an error: ${asString(status.message)}`);
    const wrapped = contentsOf(value);
    if (wrapped?.includes(undefined)) reading.skip(line, 'a record inside this one is not whole JSON');
    const contents = wrapped?.filter(Boolean) ?? LIST_KEYS.map((key) => value[key]).find(Array.isArray);
    if (contents?.length === 0 && Array.isArray(value.items)) reading.record('objects', 0);
    if (contents) return this.item(contents, line, depth + 1);
    const key = readObject(value, line, reading, this);
    if (key) this.keys.add(key);
    else if (!readJsonLog(value, line, reading)) this.unknown(value, line);
  }

  /** The document itself, less the items that were already given. */
  end(value: unknown, line: number): void {
    const kind = asString(asObject(value).kind);
    if (!kind.endsWith('List')) return this.items === 0 ? this.item(value, line) : undefined;
    this.listKind = kind.slice(0, -4);
    this.item(asArray(asObject(value).items), line);
    this.reading.record(
      asString(asObject(value).apiVersion).startsWith('audit.') ? 'audit' : kind === 'EventList' ? 'events' : 'objects',
      0,
    );
    if (
      this.incomplete ||
      asObject(asObject(value).metadata).continue ||
      /\s(?:-l|--selector|--field-selector)|\|/.test(this.reading.command)
    )
      return;
    const parts = [...this.keys].map(parseObjectKey);
    for (const names of groupBy(parts, ({ resource, namespace }) => `${resource}/${namespace}`).values()) {
      const { resource = '', namespace = '' } = names[0] ?? {};
      // A plain List may be any selection. For CSVs the guess is worth it: old owners are what OLM leaves behind.
      if (kind === 'List' && resource !== CLUSTER_SERVICE_VERSIONS) continue;
      this.reading.emit(line, { kind: 'listing', at: null, resource, namespace, names: names.map(({ name }) => name) });
    }
  }

  private unknown(value: JsonObject, line: number): void {
    const kind = asString(value.kind);
    if (kind && 'metadata' in value && !this.embedded) {
      const cause =
        value.metadata === null ? 'its lines have lost their indentation' : 'it needs a valid kind and metadata.name';
      this.reading.skip(
        line,
        `this ${kind} cannot be read: ${cause}. Attach the output of: oc get ${kind.toLowerCase()} -o json`,
      );
    } else if (this.embedded || !readLooseConditions(value, line, this.reading)) this.reading.ignore(line);
  }
}
