// Puts objects, incidents and an update into words, for the reports and the pages alike.
import { compact, upperFirst } from 'es-toolkit';
import { ANY_NODE } from '../domain/fleet-objects';
import type { LogExcerpt } from '../domain/log-excerpts';
import {
  CLUSTER_OPERATORS,
  CLUSTER_SERVICE_VERSIONS,
  CLUSTER_VERSION_KEY,
  parseObjectKey,
  subjectName,
} from '../domain/object-keys';
import type { Finding, Incident, NextStep, UpdateProgress } from '../domain/report';
import { findSubjectKind } from '../domain/subject-kinds';
import { formatRange } from './report-text';
import { formatCount, formatList, truncate } from './values';

/** A longer name is cut, so that a title has room to say what is wrong. */
const MAX_NAME_LENGTH = 85;
const OTHER_NOUNS = new Map([
  [CLUSTER_OPERATORS, 'operator'],
  [CLUSTER_SERVICE_VERSIONS, 'CSV'],
]);

/** What a sentence calls an object of its kind, as in "pool". Most kinds have no such word. */
export const findNoun = (object: string): string | undefined =>
  findSubjectKind(object)?.noun ?? OTHER_NOUNS.get(parseObjectKey(object).resource);

/** What objects of its kind are counted as, as in "2 pools" or "3 objects". */
export const findCountingNoun = (object: string): string => findNoun(object) ?? 'object';

/** An object's own name, where its kind is said apart or is plain. */
export function nameBriefly(object: string): string {
  if (object === ANY_NODE) return 'Any node';
  return object === CLUSTER_VERSION_KEY ? 'ClusterVersion' : parseObjectKey(object).name || subjectName(object);
}

/** Says what an object is and where, for a line under its name, as in "Pod in openshift-dns". */
export function describeKind(object: string): string {
  const { plural, namespace } = parseObjectKey(object);
  const noun = findNoun(object);
  return `${noun ? upperFirst(noun) : plural}${namespace && ` in ${namespace}`}`;
}

/** A finding's kind as words, as in "write fight". */
export const formatFindingKind = (kind: string): string => kind.replaceAll('-', ' ');

/** Names an object inside a sentence, as in "node worker-1" or "configmaps/shop/cart". */
export function mentionObject(object: string): string {
  if (object === CLUSTER_VERSION_KEY) return 'the ClusterVersion';
  const { namespace, name } = parseObjectKey(object);
  const noun = findNoun(object);
  const text = noun ? `${noun} ${compact([namespace, name]).join('/')}` : subjectName(object);
  return truncate(text, MAX_NAME_LENGTH);
}

/** Names an object at the start of a sentence. */
export function nameObject(object: string): string {
  const text = mentionObject(object);
  return findNoun(object) || object === CLUSTER_VERSION_KEY ? upperFirst(text) : text;
}

/** Makes a title such as "Node worker-1 is not ready". */
export const describeState = (object: string, state: string, isOngoing: boolean): string =>
  `${nameObject(object)} ${isOngoing ? 'is' : 'was'} ${state}`;

export function formatIncidentState({ standing, ongoing }: Pick<Incident, 'standing' | 'ongoing'>): string {
  if (standing) return 'standing notice';
  return ongoing ? 'ongoing' : 'ended';
}

export const formatUpdateHeadline = ({ from, to, state }: UpdateProgress): string =>
  `The update${from ? ` from ${from}` : ''} to ${to} is ${state}.`;

function formatPoolProgress({ updated, total, degraded, paused, notReached }: UpdateProgress['pools'][number]): string {
  const nodes = formatCount(total, 'node');
  const parts = [
    notReached ? `${nodes}, not reached yet` : `${updated} of ${nodes} updated`,
    degraded > 0 && `${degraded} degraded`,
    paused && 'paused',
  ];
  return compact(parts).join(', ');
}

export const formatNeverCompleted = ({ neverCompleted }: UpdateProgress): string =>
  neverCompleted.length > 0
    ? `The earlier ${neverCompleted.length > 1 ? 'updates' : 'update'} to ${formatList(neverCompleted)} never completed.`
    : '';

/** The lines that follow the update's headline in a report. */
export function listUpdateDetails(update: UpdateProgress): string[] {
  const { operators, pools, waitingFor, completed } = update;
  return compact([
    completed && 'The control plane has completed it, and pools still follow.',
    operators.total > 0 && `Operators: ${operators.updated} of ${operators.total} updated`,
    ...pools.map((pool) => `Pool ${pool.name}: ${formatPoolProgress(pool)}`),
    waitingFor.length > 0 && `Waiting for: ${waitingFor.join(', ')}`,
    formatNeverCompleted(update),
  ]);
}

export const formatNextStep = ({ advice, command, isFile }: NextStep): string =>
  `${advice}${isFile ? ', in the gathered files' : ''}: ${command}`;

/** Formats `critical · ongoing · 2025-03-04 10:00:01 – 10:20:00 UTC · 6 findings`. */
export function formatIncidentFacts(incident: Incident): string {
  const { severity, from, findings } = incident;
  const facts = [
    severity,
    formatIncidentState(incident),
    from && formatRange(incident),
    formatCount(findings.length, 'finding'),
  ];
  return compact(facts).join(' · ');
}

/** Whether the record only cites the condition at fault, whose message a finding shows anyway. */
export const repeatsCondition = (record: Finding['evidence'][number], condition: Finding['condition']): boolean =>
  record.path === condition?.path && record.line === condition.line && record.at === condition.from;

/** Numbers the lines of an excerpt, and marks the cited one with `>`. */
export function listExcerptLines({ firstLine, lines }: LogExcerpt, citedLine: number): string[] {
  const width = String(firstLine + lines.length).length;
  return lines.map(
    (text, index) =>
      `${firstLine + index === citedLine ? '>' : ' '} ${String(firstLine + index).padStart(width)}  ${text}`,
  );
}

/** The message of the condition at fault, unless the summary has all of it already. */
export const findUnquotedMessage = ({ condition, summary }: Finding): string =>
  condition && !summary.includes(condition.message) ? condition.message : '';
