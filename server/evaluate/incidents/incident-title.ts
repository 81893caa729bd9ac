// Says in one sentence where an incident starts and how far it reaches.
import { sortBy, uniq } from 'es-toolkit';
import { CLUSTER_VERSION_KEY } from '../../../shared/domain/object-keys';
import { findCountingNoun, findNoun, mentionObject, nameObject } from '../../../shared/format/incident-text';
import { formatCount, formatList, truncate } from '../../../shared/format/values';
import { findConnectedGroups, groupBy } from '../../../shared/lib/lists';
import { toPair } from './found-tie';
import type { IncidentGraph } from './incident-graphs';
import { listFindings, type UnhealthyObject } from './unhealthy-objects';

/** The start and its siblings. */
type Starts = readonly [UnhealthyObject, ...UnhealthyObject[]];

const MAX_TITLE_LENGTH = 139;

/** Formats "4 operators, 1 pool and 1 other node", where `start` is a node. */
function countByKind(objects: readonly string[], start: string): string {
  const byNoun = [
    ...groupBy(
      objects,
      (object) => `${findCountingNoun(object) === findCountingNoun(start) ? 'other ' : ''}${findCountingNoun(object)}`,
    ),
  ];

  return formatList(
    sortBy(byNoun, [([, group]) => -group.length]).map(([noun, group]) => formatCount(group.length, noun)),
    Infinity,
  );
}

function describeStart([start, ...siblings]: Starts, { ties }: IncidentGraph): string {
  const [{ title, state }] = start.symptoms;
  if (siblings.length === 0 || !state) return title;
  const pool = ties.find((tie) => tie.pool && toPair(tie).includes(start))?.pool;
  const others = pool
    ? `${siblings.length} more of ${mentionObject(pool)}`
    : formatCount(siblings.length, `more ${findNoun(start.object)}`);
  return `${nameObject(start.object)} and ${others} ${start.isOngoing ? 'are' : 'were'} ${state}`;
}

/** Returns the ways to say it, the fullest first. The ClusterVersion only sums up the others, so it is not counted. */
function describeReach(starts: Starts, { members, ties }: IncidentGraph): string[] {
  const isStart = new Set(starts);
  const others = members.filter((member) => !isStart.has(member) && member.object !== CLUSTER_VERSION_KEY);
  const objects = uniq(listFindings(others).map(({ object }) => object));
  if (objects.length === 0) return [];
  const naming = new Set(
    ties.flatMap(({ basis, upper, lower }) => (basis === 'message' && isStart.has(lower) ? upper.object : [])),
  );
  const [name, are] = objects.length === 1 ? ['names', 'is'] : ['name', 'are'];
  const tie = objects.every((object) => naming.has(object)) ? name : `${are} tied to`;
  const counts = [countByKind(objects, starts[0].object), formatCount(objects.length, 'object')];
  return counts.map((count) => `; ${count} ${tie} ${starts.length > 1 ? 'them' : 'it'}`);
}

export function makeTitle(start: UnhealthyObject, graph: IncidentGraph): string {
  const pairs = graph.ties.filter(({ basis }) => basis === 'siblings').map(toPair);
  const family = findConnectedGroups(graph.members, pairs).find((group) => group.includes(start)) ?? [];
  const starts = [start, ...family.filter((member) => member !== start)] as const;
  const head = describeStart(starts, graph);
  const reach = describeReach(starts, graph).find((text) => head.length + text.length <= MAX_TITLE_LENGTH);
  // What is wrong matters more than how far it reaches.
  return truncate(head + (reach ?? ''), MAX_TITLE_LENGTH);
}
