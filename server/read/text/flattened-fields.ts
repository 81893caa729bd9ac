// Finds fields in an object's YAML that has lost its line breaks, and with them all sign of what is nested in what.
// `oc` prints keys in alphabetical order, so a field is taken only where its neighbours are the ones that it must have.
// The text has single spaces, and one at each end.
import { CORE_SCHEMA, load } from 'js-yaml';
import { uniq } from 'es-toolkit';
import { CSV_PHASES } from '../../../shared/domain/csv-phases';
import { asString, type JsonObject } from '../../../shared/lib/json-values';
import { ELISION_MARK } from './pasted-text';

const GAP = `${ELISION_MARK} `;
const WORD = String.raw`\S{1,320}`;
const field = (key: string, value = WORD): string => `${key}: (?<${key}>${value}) `;
const optional = (pattern: string): string => `(?:${pattern})?`;
/** A message may hold anything, even `reason: `. It ends where all the fields that must follow it do. */
const MESSAGE = optional(field('message', '(?:(?! lastTransitionTime: ).){1,16000}?'));
const TIMES = field('lastTransitionTime') + optional(field('lastUpdateTime'));
const REASON = optional(field('reason', String.raw`\S{1,2000}`));

const CONDITION = new RegExp(
  `- ${TIMES}${MESSAGE}${optional(field('observedGeneration'))}${REASON}` +
    field('status', `["']?(?:True|False|Unknown)["']?`) +
    field('type', String.raw`[\w./-]{1,320}`),
  'y',
);
const PHASE_NAME = [...CSV_PHASES, 'Unknown'].join('|');
/** With a dash it is one of a CSV's earlier phases, and without one its present phase. */
const PHASE = new RegExp(`(?<dash>- )?${optional(TIMES)}${MESSAGE}${field('phase', PHASE_NAME)}${REASON}`, 'y');
const BESIDE_PHASES = new RegExp(
  String.raw`(?:certsLastUpdated|certsRotateAt|enabled): ${WORD} |cleanup: (?:\{\} )?|conditions: |${GAP}`,
  'y',
);
const OWNER_REFERENCE = new RegExp(
  `- ${field('apiVersion')}${optional(field('blockOwnerDeletion'))}${optional(field('controller'))}` +
    `${field('kind')}${field('name')}${field('uid')}`,
  'y',
);
const VERSION = new RegExp(`- ${field('name')}${field('version')}`, 'y');
const GAP_IN_LIST = new RegExp(GAP, 'y');

/** Prose can say "status:" too, but not right after another field's value and before a field of a status. */
const STATUS_START = new RegExp(
  String.raw`(?:: ${WORD} | ${GAP})status: (?=${GAP}|(?:availableUpdates|capabilities|certsLastUpdated|cleanup|conditions|lastTransitionTime|message|phase): )`,
);
/** With a dash before them, they would be those of one of the ClusterVersion's conditional updates. */
const CONDITIONS_START = /(?<!-) conditions: /;
const METADATA_END = / (?:spec|status|data|rules|roleRef): /;
const OBJECT_NAME = String.raw`["']?[a-z0-9][\w.:-]{0,252}["']?`;
/** A label or an annotation may be called `name` too, but is not followed by one of these. */
const NAME = new RegExp(
  ` ${field('name', OBJECT_NAME)}${optional(field('namespace', OBJECT_NAME))}` +
    `(?=$|${GAP}|(?:ownerReferences|resourceVersion|selfLink|uid): )`,
  'g',
);
const OWNER_NAME = new RegExp(` kind: ${WORD} name: ${WORD}`, 'g');
const RESOURCE_VERSION = / resourceVersion: ["']?(\d{1,20})["']? /;
const OLM_LABEL = / (olm\.(?:owner(?:\.kind|\.namespace)?|clusteroperator\.name|copiedFrom)): (\S{1,320})/g;
const BLOCK_SCALAR_START = /^[|>][+-]?\d? /;
const QUOTED = /^["']/;

function parseScalar(text: string): string {
  try {
    return QUOTED.test(text) ? asString(load(text, { schema: CORE_SCHEMA })) : text.replace(BLOCK_SCALAR_START, '');
  } catch {
    return text;
  }
}

function parseFields(groups: Record<string, string | undefined> = {}): JsonObject {
  return Object.fromEntries(Object.entries(groups).flatMap(([key, text]) => (text ? [[key, parseScalar(text)]] : [])));
}

/** Reads the items that follow each other from `start` on, with nothing between them but what `filler` matches. */
function readItems(text: string, start: number, item: RegExp, filler = GAP_IN_LIST): JsonObject[] {
  const items: JsonObject[] = [];
  for (let offset = start; ;) {
    item.lastIndex = filler.lastIndex = offset;
    const match = filler.exec(text) ?? item.exec(text);
    if (!match) return items;
    if (match.groups) items.push(parseFields(match.groups));
    offset += match[0].length;
  }
}

function readList(text: string, listStart: RegExp, item: RegExp): JsonObject[] {
  const match = listStart.exec(text);
  return match ? readItems(text, match.index + match[0].length, item) : [];
}

/** `text` begins after `metadata:`. Returns null unless exactly one name fits. */
export function recoverMetadata(text: string): JsonObject | null {
  const end = text.search(METADATA_END);
  const metadata = end < 0 ? text : text.slice(0, end + 1);
  const names = [...metadata.replace(OWNER_NAME, '').matchAll(NAME)];
  if (uniq(names.map(([fields]) => fields)).length !== 1) return null;
  const labels = [...metadata.matchAll(OLM_LABEL)].map(([, key = '', value = '']) => [key, parseScalar(value)]);
  return {
    ...parseFields(names[0]?.groups),
    resourceVersion: RESOURCE_VERSION.exec(metadata)?.[1],
    labels: Object.fromEntries(labels),
    ownerReferences: readList(metadata, / ownerReferences: /, OWNER_REFERENCE),
  };
}

/** Returns the text after `status:`, or an empty one. */
function findStatus(text: string): string {
  const match = STATUS_START.exec(text);
  return match ? text.slice(match.index + match[0].length - 1) : '';
}

/** Returns null unless the present phase is there, since a history may stop anywhere. */
export function recoverCsvStatus(text: string): JsonObject | null {
  const phases = readItems(findStatus(text), 1, PHASE, BESIDE_PHASES);
  const present = phases.findLast(({ dash }) => !dash);
  return present ? { ...present, conditions: phases.filter(({ dash }) => dash) } : null;
}

/** Reads the status of a ClusterOperator or the ClusterVersion. Returns null if it has no whole condition. */
export function recoverOperatorStatus(text: string): JsonObject | null {
  const status = findStatus(text);
  const conditions = readList(status, CONDITIONS_START, CONDITION);
  return conditions.length > 0 ? { conditions, versions: readList(status, / versions: /, VERSION) } : null;
}
