// `oc describe` of a custom resource, turned back into the object; and the conditions that `oc adm upgrade` prints.
import type { Condition, StatusFact } from '../../shared/domain/facts';
import { CLUSTER_VERSION_KEY } from '../../shared/domain/object-keys';
import { shortHash } from '../../shared/lib/hash';
import { asConditionStatus, asObject, asString, type JsonObject } from '../../shared/lib/json-values';
import { SECOND } from '../../shared/lib/time';
import { LIMITS, mebibytes } from './limits';
import { readObject } from './object';
import type { LineReader, Opener, ReadContext } from './read-context';
import { commandIn, expandTabs } from './terminal';

interface Entry {
  key: string;
  value: string;
  indent: number;
  children: Entry[];
}

const ENTRY = /^( *)([A-Za-z][\w ./:-]{0,100}?):(?: +|$)/;
const TOP_LEVEL = /^(?:Name|Namespace|Labels|Annotations|API Version|Kind|Metadata|Spec|Status|Events):/;
const LISTS = new Set(['conditions', 'ownerReferences', 'relatedObjects', 'versions', 'history', 'managedFields']);

const camelCase = (key: string): string =>
  key.startsWith('f:')
    ? key
    : key.replace(/^\S+/, (word) => (word === 'fieldsV1' ? word : word.toLowerCase())).replaceAll(' ', '');

function valueOf({ key, value, children }: Entry): unknown {
  if (children.length === 0) return /^<(?:none|nil)>$/.test(value) ? null : value.trimEnd();
  const join = (entries: Entry[]): JsonObject =>
    Object.fromEntries(entries.map((entry) => [entry.key, valueOf(entry)]));
  if (!LISTS.has(key)) return join(children);
  // List entries have no separator, but their keys are sorted: a new one begins where the order starts again.
  const starts = children.flatMap((entry, index) =>
    index === 0 || entry.key.toLowerCase() <= (children[index - 1]?.key.toLowerCase() ?? '') ? [index] : [],
  );
  return starts.map((start, index) => join(children.slice(start, starts[index + 1])));
}

export const openDescribe: Opener = (first, reading) => {
  const margin = /^\s*Name:\s+\S+\s*$/.test(first) ? expandTabs(first).search(/\S/) : undefined;
  if (margin === undefined) return null;
  const root: Entry = { key: '', value: '', indent: -1, children: [] };
  const open = [root];
  let [firstLine, size] = [0, 0];
  return {
    take(whole, line) {
      firstLine ||= line;
      if ((size += whole.length + 16) > LIMITS.yamlSize)
        reading.refuse(firstLine, `a description is larger than ${mebibytes(LIMITS.yamlSize)}`);
      const spaced = expandTabs(whole).trimEnd();
      const text = spaced.slice(Math.min(margin, spaced.search(/\S|$/)));
      if (!text.trim()) return null;
      const last = open.at(-1) ?? root;
      const [head, spaces = '', key] = ENTRY.exec(text) ?? [];
      if (text.startsWith('Name:') && line > firstLine) return whole;
      const flush = !text.startsWith(' ');
      const prose = (last.key === 'message' || last.key === 'description') && commandIn(text) === undefined;
      if (flush && !TOP_LEVEL.test(text) && !prose) return whole;
      // A message's further lines begin at the margin, whatever they look like.
      const goesOn =
        last.key === 'message' &&
        spaces.length !== last.indent &&
        spaces.length !== last.indent - 2 &&
        !TOP_LEVEL.test(text);
      if (!head || !key || goesOn || (flush && !TOP_LEVEL.test(text)) || (last.value && spaces.length > last.indent)) {
        if (/^(?:message|description|labels)$/.test(last.key)) last.value += `\n${text.trim()}`;
        return null;
      }
      while ((open.at(-1)?.indent ?? -1) >= spaces.length) open.pop();
      const entry = { key: camelCase(key), value: text.slice(head.length), indent: spaces.length, children: [] };
      open.at(-1)?.children.push(entry);
      if (open.push(entry) > LIMITS.nesting)
        reading.refuse(line, `the description is nested over ${LIMITS.nesting} deep`);
      return null;
    },
    end() {
      const { name, namespace, labels, metadata, ...rest } = asObject(valueOf(root));
      const pairs = asString(labels)
        .split('\n')
        .map((pair) => pair.split('=', 2));
      const object = {
        ...rest,
        metadata: { ...asObject(metadata), name, namespace, labels: Object.fromEntries(pairs) as JsonObject },
      };
      const incomplete = !('events' in rest);
      if (rest.kind && metadata && readObject(object, firstLine, reading, { incomplete })) {
        reading.record('describe', 0);
        if (incomplete) reading.warn(firstLine, 'this description does not end in "Events:", so it may be cut off');
      } else if (rest.kind)
        reading.skip(
          firstLine,
          'this description has lost its indentation or its end. Attach the output of: oc get … -o json',
        );
      else reading.ignore(firstLine);
    },
  };
};

function emitRelease(
  line: number,
  reading: ReadContext,
  what: Pick<StatusFact, 'conditions' | 'versions' | 'history'>,
): true {
  const batch = shortHash(JSON.stringify(what), 8);
  reading.emit(line, {
    kind: 'status',
    object: CLUSTER_VERSION_KEY,
    via: 'text',
    at: reading.clock,
    precision: SECOND,
    order: line,
    batch,
    ...what,
  });
  return reading.record('upgrade');
}

/** `Failing=True:` and, indented below it, its reason and message. */
export const openUpgradeCondition: Opener = (first, reading) => {
  const [, type, state] =
    /^\s*(Failing|Upgradeable|ReleaseAccepted|RetrievedUpdates)=(True|False|Unknown):?\s*$/.exec(first) ?? [];
  const status = asConditionStatus(state);
  if (!type || !status) return null;
  const condition: Condition = { type, status, reason: '', message: '' };
  const margin = first.search(/\S/);
  let firstLine = 0;
  return {
    take(text, line) {
      firstLine ||= line;
      const indent = text.search(/\S/);
      if (line > firstLine && indent >= 0 && indent <= margin) return text;
      const [, key, value = text.trim()] = /^\s*(Reason|Message): (.*)/.exec(text.trimEnd()) ?? [];
      if (key === 'Reason') condition.reason = asString(value);
      else if ((key || condition.message) && condition.message.length < 4000)
        condition.message = asString(`${condition.message}\n${value}`.trim());
      return null;
    },
    end: () => emitRelease(firstLine, reading, { conditions: [condition] }),
  };
};

export const readUpgradeLine: LineReader = (text, line, reading) => {
  const done = /^\s*Cluster version is (\d\S{0,100})\s*$/.exec(text)?.[1];
  const [, message = '', target] =
    /^\s*info: An upgrade is in progress\. ((?:Working towards|Unable to apply) (\d[^\s:]{0,100}).*)/.exec(text) ?? [];
  const version = done ?? target;
  if (!version) return false;
  const history = [{ version, completed: Boolean(done), from: null, to: null }];
  // An update, unlike an install, follows some earlier version.
  if (!done) history.push({ version: '', completed: true, from: null, to: null });
  const conditions: Condition[] = [
    { type: 'Progressing', status: done ? 'False' : 'True', reason: '', message: asString(message) },
  ];
  return emitRelease(line, reading, { conditions, versions: [{ name: 'operator', version }], history });
};
