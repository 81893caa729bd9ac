// Reads the event that OLM records with each change of a CSV's phase, also where olm-operator's log repeats it.
import type { SnapshotFact } from '../../../shared/domain/facts';
import { CLUSTER_SERVICE_VERSIONS, objectKey, parseObjectKey } from '../../../shared/domain/object-keys';
import { LIMITS, truncateWellFormed } from '../io/read-limits';
import type { ReadContext } from '../read-context';
import type { EventText, MessageOrigin, MessageReader } from './message-facts';

/** An event does not name the phase. OLM makes it a Warning if, and only if, the phase is Failed. */
const FAILURE_REASONS = new Set([
  'APIServiceInstallFailed',
  'APIServiceResourceIssue',
  'CannotModifyStaticOperatorGroupProvidedAPIs',
  'ComponentUnhealthy',
  'InstallCheckFailed',
  'InstallComponentFailed',
  'InstallComponentFailedNoRetry',
  'InterOperatorGroupOwnerConflict',
  'InvalidInstallModes',
  'InvalidInstallStrategy',
  'InvalidWebhookDescription',
  'NoOperatorGroup',
  'NoTargetNamespaces',
  'OwnerConflict',
  'RequirementsNotMet',
  'TooManyOperatorGroups',
  'UnsupportedOperatorGroup',
]);
const PHASE_BY_NORMAL_REASON = new Map([
  ['RequirementsUnknown', 'Pending'],
  ['RequirementsNotMet', 'Pending'],
  ['OperatorConditionNotUpgradeable', 'Pending'],
  ['NeedsReinstall', 'Pending'],
  ['NeedsCertRotation', 'Pending'],
  ['APIServiceResourcesNeedReinstall', 'Pending'],
  ['AllRequirementsMet', 'InstallReady'],
  ['InstallWaiting', 'Installing'],
  ['BeingReplaced', 'Replacing'],
  ['Replaced', 'Deleting'],
]);
/** Matches client-go's `Event(v1.ObjectReference{Kind:"…", …}): type: 'Normal' reason: 'InstallWaiting' `. */
const LOGGED_EVENT =
  /Event\(v1\.ObjectReference\{Kind:"ClusterServiceVersion", Namespace:"([a-z0-9-]{1,63})", Name:"([\w.-]{1,253})",([^{}]{0,400})\}\): type: '(\w{1,20})' reason: '(\w{1,80})' ?/;
const RESOURCE_VERSION = /ResourceVersion:"(\d{1,15})"/;

function findPhase({ type, reason, message }: EventText): string | undefined {
  if (type === 'Warning') return FAILURE_REASONS.has(reason) ? 'Failed' : undefined;
  if (reason !== 'InstallSucceeded') return PHASE_BY_NORMAL_REASON.get(reason);
  // This reason marks both the start and the end of the phase Installing.
  if (message.includes('waiting for install components')) return 'Installing';
  return message.includes('install strategy completed') ? 'Succeeded' : undefined;
}

/** `resourceVersion` is that of the CSV before the change, or 0 if it is not known. */
export function emitCsvPhase(event: EventText, origin: MessageOrigin, context: ReadContext, resourceVersion = 0): void {
  const { object, reason } = event;
  const phase = parseObjectKey(object).resource === CLUSTER_SERVICE_VERSIONS && findPhase(event);
  if (!phase) return;
  const { via, at, yearless, ago, first, count = 1, line } = origin;
  const message = truncateWellFormed(event.message, LIMITS.conditionMessageLength);
  const duration = at !== null && first !== undefined ? at - first : origin.duration;
  const fact: SnapshotFact = { kind: 'snapshot', object, via, at, yearless, order: resourceVersion, latest: null };
  const repeats = count > 1 && duration !== undefined ? { count, duration } : undefined;
  context.emit(line, { ...fact, phases: [{ at: null, phase, reason, message }], ago, repeats });
}

function readLoggedEvent(text: string, origin: MessageOrigin, context: ReadContext): void {
  const match = origin.via === 'log' ? LOGGED_EVENT.exec(text) : null;
  if (!match) return;
  const [prefix, namespace = '', name = '', otherFields = '', type = '', reason = ''] = match;
  const object = objectKey(CLUSTER_SERVICE_VERSIONS, namespace, name);
  const message = text.slice(match.index + prefix.length).trim();
  const resourceVersion = Number(RESOURCE_VERSION.exec(otherFields)?.[1] ?? 0);
  emitCsvPhase({ object, type, reason, message }, origin, context, resourceVersion);
}

export const CSV_EVENT_READERS: MessageReader[] = [{ keywords: ['"ClusterServiceVersion'], read: readLoggedEvent }];
