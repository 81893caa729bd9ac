// Reads the line in which library-go logs the status that it is about to write: `clusteroperator/dns diff {…}`.
import type { Condition } from '../../../shared/domain/facts';
import { CORE_CONDITIONS } from '../../../shared/domain/model';
import { asObject, asObjects, asString, tryParseJson } from '../../../shared/lib/json-values';
import { DAY, MILLISECOND, MINUTE, enclosingSpan } from '../../../shared/lib/time';
import { parseConditions } from '../kube/status-conditions';
import type { ReadContext } from '../read-context';
import { findObjectEnd } from '../text/json-scanning';
import { buildStatusFact, offerYear, type MessageOrigin, type MessageReader } from './message-facts';

/** The diff is a JSON merge patch, so it has the whole list of conditions if any of them differs. */
const DIFF_START = /clusteroperator\/([\w.-]{1,253}) diff (?=\{")/;
/** The event is recorded only once the write has succeeded. */
const WRITE_SUCCEEDED = /Status for clusteroperator\/([\w.-]{1,253}) changed: /;
const WRITE_FAILED =
  /StatusSyncer_([\w.-]{1,253})"? (?:reconciliation|controller) failed|fulfilled on clusteroperators\.config\.openshift\.io "([\w.-]{1,253})"/;
/** The API server ends a request after this long, so a later failure is that of another request. */
const MAX_WRITE_DURATION = MINUTE;
/** An operator may reword its messages many times a second. Of such diffs, one in this time is kept. */
const REWORDING_INTERVAL = MINUTE;

/** An operator's latest diff. Its fact is held back until the log has shown whether the write failed. */
export interface LoggedDiff {
  at: number | null;
  /** All that it says, apart from the messages. */
  summary: string;
  emit?: () => void;
}

/** Returns the index after the diff that begins between `from` and `to`, or `from` if none does. */
export function findDiffEnd(text: string, from: number, to: number): number {
  const match = DIFF_START.exec(text.slice(from, to));
  return match ? (findObjectEnd(text, from + match.index + match[0].length) ?? text.length) : from;
}

const isUnhealthy = ({ type, status }: Condition): boolean =>
  CORE_CONDITIONS.some((core) => core.type === type && core.badStatus === status);

/**
 * klog prints no year, so the line is put in the first that is not before its newest `lastTransitionTime`. A healthy
 * status may have held for years, so it dates the line only if it has just begun.
 */
function offerYearOfChange(conditions: Condition[], { at, yearless, line }: MessageOrigin, context: ReadContext): void {
  const newest = enclosingSpan(conditions.map(({ since }) => since))?.to;
  if (!yearless || at === null || !newest) return;
  const year = new Date(newest / MILLISECOND).getUTCFullYear();
  const candidates = [year, year + 1].map((one) => new Date(at / MILLISECOND).setUTCFullYear(one) * MILLISECOND);
  // The log's zone may be behind UTC.
  const lineTime = candidates.find((time) => time >= newest - DAY);
  if (lineTime && (lineTime <= newest + DAY || conditions.some(isUnhealthy))) offerYear(lineTime, line, context);
}

function emitHeldFact(diff: LoggedDiff | undefined): void {
  diff?.emit?.();
  delete diff?.emit;
}

function readDiff(message: string, origin: MessageOrigin, context: ReadContext): void {
  const match = origin.via === 'log' ? DIFF_START.exec(message) : null;
  if (!match) return;
  const [prefix, operator = ''] = match;
  const start = match.index + prefix.length;
  const patch = tryParseJson(message.slice(start, findObjectEnd(message, start)));
  if (!patch) return void context.skip(origin.line, `the diff of clusteroperator/${operator} is cut off or damaged`);
  const status = asObject(asObject(patch).status);
  const conditions = parseConditions(status);
  const version = asString(asObjects(status.versions).find(({ name }) => name === 'operator')?.version);
  const versions = version ? [{ name: 'operator', version }] : undefined;

  const { at, line } = origin;
  const { loggedDiffs } = context.state;
  const previous = loggedDiffs.get(operator);
  emitHeldFact(previous);
  const summary = JSON.stringify([version, conditions.map((condition) => ({ ...condition, message: '' }))]);
  const isRecent = at !== null && previous?.at != null && Math.abs(at - previous.at) < REWORDING_INTERVAL;
  if ((conditions.length === 0 && !versions) || (isRecent && summary === previous.summary)) return;
  offerYearOfChange(conditions, origin, context);
  const emit = context.hold(line, { ...buildStatusFact(operator, message, origin), conditions, versions });
  const diff = { at, summary, emit };
  loggedDiffs.set(operator, diff);
  if (!previous) context.onEnd.push(() => emitHeldFact(loggedDiffs.get(operator)));
}

function readOutcome(message: string, { via, at }: MessageOrigin, context: ReadContext): void {
  const { loggedDiffs } = context.state;
  if (via !== 'log' || loggedDiffs.size === 0 || DIFF_START.test(message)) return;
  const written = WRITE_SUCCEEDED.exec(message)?.[1];
  if (written) return emitHeldFact(loggedDiffs.get(written));
  const [, ofController, ofConflict] = WRITE_FAILED.exec(message) ?? [];
  const operator = ofController ?? ofConflict ?? '';
  const diff = loggedDiffs.get(operator);
  if (!diff?.emit || (at ?? 0) - (diff.at ?? 0) > MAX_WRITE_DURATION) return;
  loggedDiffs.delete(operator);
  context.assume('A log shows a status that its operator then failed to write. Such a status is not counted.');
}

export const DIFF_READERS: MessageReader[] = [
  { keywords: ['clusteroperator/'], read: readDiff },
  { keywords: ['clusteroperator/', 'StatusSyncer_', 'fulfilled on clusteroperators'], read: readOutcome },
];
