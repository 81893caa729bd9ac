// Hands parsed JSON or YAML to the reader of its format. A new structured format is one entry in `READERS`.
import { CLUSTER_SERVICE_VERSIONS, parseObjectKey } from '../../../shared/domain/object-keys';
import { asArray, asObject, asString, isObject, type JsonObject } from '../../../shared/lib/json-values';
import { groupBy } from '../../../shared/lib/lists';
import { readAksRow } from '../audit/audit-aks';
import { readAuditEvent } from '../audit/audit-event';
import { readGkeEntry } from '../audit/audit-gke';
import { readNodeAuditRecord } from '../audit/node-audit-records';
import { readInterval } from '../ci/monitor-intervals';
import { readProwJob } from '../ci/prow-job';
import { LIMITS, TOO_DEEP } from '../io/read-limits';
import { readApiRequestCount } from '../kube/api-request-count';
import { readEvent } from '../kube/kube-event';
import { emitDeletion, readObject, readOwnerLabels } from '../kube/kube-object';
import { readDetachedConditions } from '../kube/status-conditions';
import { readJsonLog, readLogLine } from '../logs/log-lines';
import { readAlertList } from '../prometheus/alert-lists';
import { readPrometheus } from '../prometheus/prometheus-metrics';
import type { ReadContext } from '../read-context';
import { unwrapRecords } from './wrapped-records';

/** Each returns whether the value is in its format. The first that does ends the search. */
const READERS = [
  readAuditEvent,
  readGkeEntry,
  readAksRow,
  readNodeAuditRecord,
  readEvent,
  readInterval,
  readPrometheus,
  readAlertList,
  readProwJob,
  readApiRequestCount,
  readOwnerLabels,
];
/** The keys under which lists and log exports hold their records. */
export const LIST_KEYS = ['items', 'records', 'events', 'logEvents'];
/** Matches a command that has a selector or a pipe, and so may print only part of a list. */
const FILTERED_COMMAND = /\s(?:-l|--selector|--field-selector)|\|/;

/** One document. The items of its list may arrive one at a time, before the rest of it. */
export class ParsedDocument {
  /** The kind that a typed list gives to its items: `Pod` for a `PodList`. */
  itemKind = '';
  /** The text is cut off or has gaps, so an object may really have the fields that it seems to lack. */
  incomplete = false;
  private hasItems = false;
  private lastObjectKey: string | undefined;
  private readonly objectKeys = new Set<string>();

  /** `isEmbedded` means that it was found in the middle of prose, where braces need not be data. */
  constructor(
    private readonly context: ReadContext,
    private readonly isEmbedded = false,
  ) {}

  /** `read` parses the text of an item and gives it to `readItem`. It is not called if an earlier save had that text. */
  readItemText(text: string, line: number, read: () => void): void {
    const { repeatedItems, command, labels } = this.context;
    if (!repeatedItems) return read();
    // Reading a ClusterVersion also sets the cluster ID, which another one may have changed since.
    const surroundings = `${this.itemKind} ${this.incomplete} ${labels['cluster-id']} ${command}`;
    const knownObject = repeatedItems.emitIfKnown(text, surroundings, line);
    if (knownObject) {
      this.hasItems = true;
      this.objectKeys.add(knownObject);
      return;
    }
    repeatedItems.readAndRemember(text, surroundings, () => {
      this.lastObjectKey = undefined;
      read();
      return this.lastObjectKey;
    });
  }

  readItem(value: unknown, line: number, depth = 0): void {
    const { context } = this;
    this.hasItems = true;
    if (depth > LIMITS.nesting) context.refuse(line, `values are ${TOO_DEEP}`);
    if (Array.isArray(value)) return value.forEach((item) => this.readItem(item, line, depth + 1));
    if (typeof value === 'string' && readLogLine(value, line, context)) return;
    if (!isObject(value)) return context.ignore(line);
    if (READERS.some((read) => read(value, line, context))) return;
    if (value.type === 'BOOKMARK') return void context.acceptRecords('objects', 0);
    const status = value.type === 'ERROR' ? asObject(value.object) : value;
    if (status.kind === 'Status')
      return void context.skip(line, `the API server answered with an error: ${asString(status.message)}`);
    const records = unwrapRecords(value, line, context) ?? LIST_KEYS.map((key) => value[key]).find(Array.isArray);
    if (records?.length === 0 && Array.isArray(value.items)) context.acceptRecords('objects', 0);
    if (records) {
      this.readItem(records, line, depth + 1);
      if (value.type === 'DELETED' && isObject(value.object)) emitDeletion(value.object, line, context);
      return;
    }
    const objectKey = readObject(value, line, context, this);
    this.lastObjectKey = objectKey ?? undefined;
    if (objectKey) this.objectKeys.add(objectKey);
    else if (!readJsonLog(value, line, context)) this.readUnrecognised(value, line);
  }

  /** Reads the document itself, from which the items that were already read have been removed. */
  end(value: unknown, line: number): void {
    const { context } = this;
    const list = asObject(value);
    const kind = asString(list.kind);
    if (!kind.endsWith('List')) return this.hasItems ? undefined : this.readItem(value, line);
    this.itemKind = kind.slice(0, -'List'.length);
    this.readItem(asArray(list.items), line);
    const format = kind === 'EventList' ? 'events' : 'objects';
    context.acceptRecords(asString(list.apiVersion).startsWith('audit.') ? 'audit' : format, 0);
    if (this.incomplete || asObject(list.metadata).continue || FILTERED_COMMAND.test(context.command)) return;
    // A whole list also shows which objects do not exist.
    const objects = [...this.objectKeys].map(parseObjectKey);
    for (const group of groupBy(objects, ({ resource, namespace }) => `${resource}/${namespace}`).values()) {
      const { resource = '', namespace = '' } = group[0] ?? {};
      // A plain List may be any selection. For CSVs the guess is worth it, since OLM leaves references to deleted ones.
      if (kind === 'List' && resource !== CLUSTER_SERVICE_VERSIONS) continue;
      context.emit(line, { kind: 'listing', at: null, resource, namespace, names: group.map(({ name }) => name) });
    }
  }

  private readUnrecognised(value: JsonObject, line: number): void {
    const kind = asString(value.kind);
    if (kind && 'metadata' in value && !this.isEmbedded) {
      const cause =
        value.metadata === null ? 'its lines have lost their indentation' : 'it needs a valid kind and metadata.name';
      const advice = `Attach the output of: oc get ${kind.toLowerCase()} -o json`;
      this.context.skip(line, `this ${kind} cannot be read: ${cause}. ${advice}`);
    } else if (!this.isEmbedded && !readDetachedConditions(value, line, this.context)) this.context.ignore(line);
  }
}
