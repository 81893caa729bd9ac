// Reads what `crc start` says about the operators that it waits for. Every start passes through faults, so only the
// last check of a start that did not end well is kept.
import { uniqBy } from 'es-toolkit';
import type { ClaimedState, OperatorClaim } from '../../../shared/domain/operator-claims';
import { SECOND } from '../../../shared/lib/time';
import type { ReadContext } from '../read-context';
import { splitLogrusMessages } from './logrus-text';
import type { MessageOrigin, MessageReader } from './message-facts';

type LoggedClaim = { claim: OperatorClaim; origin: MessageOrigin };

/** Each check logs a debug line for every fault, and then one summary that names only some of them. */
export interface CrcChecks {
  lastFinished: LoggedClaim[];
  running: LoggedClaim[];
}

const NAME = String.raw`[a-z][a-z\d-]{0,62}`;
/** What comes before a message: the level on a terminal, and nothing once a log file's record is unquoted. */
const START = String.raw`^\s*(?:(?:INFO|DEBU) )?`;
const STATES: Record<string, ClaimedState> = {
  'not available': 'unavailable',
  'not yet available': 'unavailable',
  degraded: 'degraded',
  progressing: 'awaited',
};
const WORDS = `(?<words>${Object.keys(STATES).join('|')})`;
const DEBUG_LINE = new RegExp(
  String.raw`${START}(?<sentence>(?<names>${NAME}) operator (?:is (?:still )?)?${WORDS}), Reason: ?(?<reason>[\w:]{0,2000})\s*$`,
);
const SUMMARIES = [
  String.raw`Operator (?<names>${NAME}) is ${WORDS}`,
  String.raw`\d{1,2} operators are ${WORDS}: (?<names>${NAME}(?:, ${NAME}){0,4})(?:, \.{3})?`,
].map((pattern) => new RegExp(String.raw`${START}(?<sentence>${pattern})\s*$`));
/** The lines of one check are logged at once, and the checks are 30 s apart. */
const MAX_CHECK_DURATION = 10 * SECOND;
const ALL_AVAILABLE = 'All operators are available';
/** People write such a sentence too, so it counts only with a level. */
const LEVEL = /^\s*(?:INFO|DEBU) |\blevel=(?:info|debug) msg=/;

function listClaims(match: RegExpExecArray, origin: MessageOrigin): LoggedClaim[] {
  const { names = '', words = '', sentence = '', reason = '' } = match.groups ?? {};
  const state = STATES[words];
  if (!state) return [];
  return names
    .split(', ')
    .map((operator) => ({ claim: { operator, state, sentence, reason, message: '', speaker: 'crc' }, origin }));
}

function emitLastCheck({ lastFinished, running }: CrcChecks, context: ReadContext): void {
  const claims = uniqBy([...running, ...lastFinished], ({ claim }) => `${claim.operator} ${claim.state}`);
  for (const { claim, origin } of claims) {
    const { at, yearless, line } = origin;
    context.emit(line, { kind: 'quote', at, yearless, order: line, claims: [claim] });
  }
}

function getChecks(context: ReadContext): CrcChecks {
  if (context.state.crcChecks) return context.state.crcChecks;
  const checks: CrcChecks = { lastFinished: [], running: [] };
  context.state.crcChecks = checks;
  context.onEnd.push(() => emitLastCheck(checks, context));
  return checks;
}

function finishCheck(checks: CrcChecks, summary: readonly LoggedClaim[]): void {
  checks.lastFinished = [...checks.running, ...summary];
  checks.running = [];
}

function readCrcMessage(message: string, origin: MessageOrigin, context: ReadContext): void {
  const debugLine = DEBUG_LINE.exec(message);
  const summary = SUMMARIES.map((pattern) => pattern.exec(message)).find(Boolean);
  if (!debugLine && !summary && !message.includes(ALL_AVAILABLE)) return;
  const checks = getChecks(context);
  context.acceptRecords('crc', 0);
  const previousAt = checks.running.at(-1)?.origin.at ?? null;
  // The summary of the check before may have been left out of the paste.
  if (origin.at !== null && previousAt !== null && origin.at - previousAt > MAX_CHECK_DURATION) finishCheck(checks, []);
  if (debugLine) return void checks.running.push(...listClaims(debugLine, origin));
  if (!summary) checks.running = [];
  finishCheck(checks, summary ? listClaims(summary, origin) : []);
}

export const CRC_READER: MessageReader = {
  keywords: [', Reason:', 'INFO Operator ', 'msg="Operator ', ' operators are '],
  read(text, origin, context) {
    if (LEVEL.test(text)) for (const message of splitLogrusMessages(text)) readCrcMessage(message, origin, context);
  },
};
