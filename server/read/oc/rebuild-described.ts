// Rebuilds, from the description of a built-in kind, those fields of the object that its health is read from.
import { compact } from 'es-toolkit';
import type { JsonObject } from '../../../shared/lib/json-values';
import {
  findField,
  readLines,
  readNumbers,
  readValue,
  splitFields,
  type DescribedField,
  type Sections,
} from './describe-sections';
import { GAP, STATUS, parseLabels } from './table-rows';

const DATE = String.raw`[A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4} [\d:]{8} [+-]\d{4}`; // Tue, 04 Mar 2025 10:00:00 +0000
/** A pod's conditions have two columns, a Deployment's three, and a node's all six. */
const CONDITION_ROW = new RegExp(
  String.raw`^(?<type>\w{1,100})${GAP}(?<status>${STATUS})(?:${GAP}(?<heartbeat>${DATE})${GAP}(?<transition>${DATE}))?(?:${GAP}(?<reason>\S{1,300}))?(?:${GAP}(?<message>.*))?$`,
);
const SELECTOR_TERM =
  /(?<not>!)?(?<key>[\w./-]{1,320})(?:=(?<value>[\w.-]{0,63})| (?<set>in|notin) \((?<values>[^)]{0,4000})\))?/g;

function toTimestamp(date = ''): string | undefined {
  const time = Date.parse(date);
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

export function parseConditionRow(text: string): JsonObject | undefined {
  const { heartbeat, transition, ...condition } = CONDITION_ROW.exec(text)?.groups ?? {};
  if (!condition.type) return undefined;
  return { ...condition, lastHeartbeatTime: toTimestamp(heartbeat), lastTransitionTime: toTimestamp(transition) };
}

const readConditions = (sections: Sections): JsonObject[] =>
  compact(readLines(sections, 'Conditions').map(parseConditionRow));

export function rebuildNode(sections: Sections): JsonObject {
  // A long annotation is printed below its key.
  const annotations = splitFields(sections.get('Annotations')).map(({ name, value, below }) => [
    name,
    value || below.map((text) => text.trim()).join('\n'),
  ]);
  return {
    metadata: { labels: parseLabels(readLines(sections, 'Labels')), annotations: Object.fromEntries(annotations) },
    spec: { unschedulable: readValue(sections, 'Unschedulable') === 'true' },
    status: { conditions: readConditions(sections) },
  };
}

/** Takes only the state of a container. Its environment, which may hold secrets, is not looked at. */
function rebuildContainer({ name, below }: DescribedField): JsonObject {
  const fields = splitFields(below);
  const rebuildState = (title: string): JsonObject => {
    const { value = '', below: lines } = findField(fields, title) ?? {};
    const [reason, exitCode] = ['Reason', 'Exit Code'].map((key) => findField(splitFields(lines), key)?.value);
    return { [value.toLowerCase()]: { reason, exitCode } };
  };
  const restartCount = findField(fields, 'Restart Count')?.value;
  return { name, state: rebuildState('State'), lastState: rebuildState('Last State'), restartCount };
}

export function rebuildPod(sections: Sections, namespace: string): JsonObject {
  const [kind, name] = readValue(sections, 'Controlled By').split('/');
  const [initContainerStatuses, containerStatuses = []] = ['Init Containers', 'Containers'].map((title) =>
    splitFields(sections.get(title)).map(rebuildContainer),
  );
  const status = {
    phase: readValue(sections, 'Status'),
    conditions: readConditions(sections),
    initContainerStatuses,
    containerStatuses,
  };
  return {
    metadata: {
      namespace,
      labels: parseLabels(readLines(sections, 'Labels')),
      ownerReferences: name ? [{ kind, name }] : [],
    },
    spec: { nodeName: readValue(sections, 'Node').split('/')[0] },
    status: containerStatuses.length > 0 ? status : {},
  };
}

function rebuildSelector(text: string): JsonObject | undefined {
  if (text === '<unset>') return undefined;
  const matchExpressions = [...text.matchAll(SELECTOR_TERM)].map(
    ({ groups: { not, key, value, set, values } = {} }) => {
      if (value === undefined && !set) return { key, operator: not ? 'DoesNotExist' : 'Exists' };
      return { key, operator: set === 'notin' ? 'NotIn' : 'In', values: values?.split(',') ?? [value] };
    },
  );
  return { matchExpressions };
}

export function rebuildBudget(sections: Sections): JsonObject {
  const [disruptionsAllowed, currentHealthy, desiredHealthy, expectedPods] = [
    'Allowed disruptions',
    'Current',
    'Desired',
    'Total',
  ].map((name) => findField(splitFields(sections.get('Status')), name)?.value);
  return {
    spec: { selector: rebuildSelector(readValue(sections, 'Selector')) },
    status: expectedPods ? { disruptionsAllowed, currentHealthy, desiredHealthy, expectedPods } : {},
  };
}

export const rebuildDeployment = (sections: Sections): JsonObject => ({
  status: { conditions: readConditions(sections) },
});

/** A pod is available once it has been Ready for `minReadySeconds`, which is usually zero. */
export function rebuildDaemonSet(sections: Sections): JsonObject {
  const [desiredNumberScheduled] = readNumbers(sections, 'Desired Number of Nodes Scheduled');
  const [numberReady] = readNumbers(sections, 'Number of Nodes Scheduled with Available Pods');
  return { status: numberReady === undefined ? {} : { desiredNumberScheduled, numberReady } };
}
