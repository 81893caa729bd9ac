// Finds what the cluster-version operator's sentences claim about single operators, in the wordings of all releases.
// The ClusterVersion's conditions hold these sentences, and `oc`, the installer and CI logs repeat them.
import { uniqBy } from 'es-toolkit';
import { truncate } from '../format/values';

/**
 * An operator is `awaited` while the cluster-version operator waits for it, which is no fault. It is `overdue` once
 * that takes longer than expected, and `at-other-version` if its versions are missing or not the expected ones.
 */
export type ClaimedState = 'unavailable' | 'degraded' | 'not-upgradeable' | 'awaited' | 'overdue' | 'at-other-version';

export interface OperatorClaim {
  operator: string;
  state: ClaimedState;
  /** The words that make the claim. */
  sentence: string;
  /** The reason and the message of the operator's condition, if the sentence goes on to give them. */
  reason: string;
  message: string;
  /** For how many minutes an `overdue` operator has at least been awaited. */
  minutes?: number;
  /** The program that makes the claim, if that is not the cluster-version operator. */
  speaker?: 'must-gather' | 'crc';
}

interface Wording {
  state: ClaimedState;
  /** Its groups are `names`, and perhaps `minutes`, `reason` and `separator`, after which the operator's message follows. */
  pattern: RegExp;
}

const MAX_MESSAGE_LENGTH = 1000;
const NAME = String.raw`[a-z](?:[a-z\d-]{0,61}[a-z\d])?(?![\w-])`;
const ONE_NAME = `(?<names>${NAME})`;
const NAMES = `(?<names>${NAME}(?:, ${NAME}){0,60})`;
/** A list that ends its sentence. What a person adds after a comma, such as `please help`, is no part of it. */
const LAST_NAMES = String.raw`(?<names>${NAME}(?:, ${NAME}(?!\x20[a-z])){0,60})`;
const ONE_OR_MORE = `Cluster operators? ${NAMES}`;
/** People write "the cluster operator" and "waiting on" too, so those count only after the words that precede them. */
const SUMMARY = String.raw`(?:Unable to apply|Error while reconciling) \S{1,100}: the cluster operator ${ONE_NAME}`;
const PROGRESS = String.raw`(?:% complete\)?,|Working towards \S{1,100}:) waiting`;
const MESSAGE_FOLLOWS = '(?<separator>: )?';
const LONGER_THAN_EXPECTED = String.raw`over (?<minutes>\d{1,4}) minutes(?= which is longer than expected| and ${NAME} over \d)`;
/** In a person's sentence, these may stand where the cluster-version operator puts a name. */
const ORDINARY_WORDS = new Set(
  'that which who it itself also still now status state health pod pods name update upgrade version'.split(' '),
);
const WHITE_SPACE = /\s+/g;
const NEXT_BULLET = /\n\s{0,20}\* /;
/** Only the bullets below this heading give a reason before the message. */
const UPGRADEABLE_LIST_HEADING = 'Multiple cluster operators ';
const LEADING_REASON = /^(?<reason>[\w:]{0,500}):(?: |$)/;

/** A sentence may be wrapped and indented at any space. */
const define = (state: ClaimedState, pattern: string): Wording => ({
  state,
  pattern: new RegExp(pattern.replaceAll(' ', String.raw`\s{1,40}`), 'g'),
});

/** Where two wordings make the same claim in one message, the earlier one is kept, since it says more. */
const WORDINGS = [
  define(
    'unavailable',
    String.raw`cluster operator ${ONE_NAME} is Available=False: (?<reason>[\w:]{0,500})(?<separator>: )`,
  ),
  define('unavailable', `${ONE_OR_MORE} (?:is|are) not available`),
  define('unavailable', `${SUMMARY} is not available`),
  define(
    'degraded',
    String.raw`cluster operator ${ONE_NAME} is Degraded=True: (?<reason>[\w:]{0,500})(?<separator>, )`,
  ),
  define('degraded', `Cluster operator ${ONE_NAME} is reporting a failure${MESSAGE_FOLLOWS}`),
  define('degraded', `${ONE_OR_MORE} (?:is|are) degraded`),
  define('degraded', `${SUMMARY} is (?:degraded|failing)`),
  // An update waits this long only for operators that are degraded.
  define('degraded', String.raw`wait has exceeded \d{1,4} minutes for these operators: ${LAST_NAMES}`),
  define(
    'not-upgradeable',
    `Cluster operator ${ONE_NAME} (?:should not|cannot) be upgraded(?: between minor (?:or major )?versions|(?=:))${MESSAGE_FOLLOWS}`,
  ),
  define('overdue', `waiting on ${NAMES} ${LONGER_THAN_EXPECTED}`),
  define('overdue', `(?<= minutes )and ${ONE_NAME} ${LONGER_THAN_EXPECTED}`),
  define('at-other-version', `Cluster operator ${ONE_NAME} is still updating`),
  define('awaited', `${ONE_OR_MORE} (?:is|are) updating versions`),
  define('awaited', `${ONE_OR_MORE} (?:has not yet reported success|do(?:es)? not declare expected versions)`),
  define('awaited', `${SUMMARY} (?:has not yet successfully rolled out|does not declare expected versions)`),
  define('awaited', `Some cluster operators are still updating: ${LAST_NAMES}`),
  define('awaited', String.raw`${PROGRESS} (?:up to \d{1,4} minutes )?on ${LAST_NAMES}`),
  // These are the installer's own words.
  define('awaited', String.raw`These cluster operators were not stable: \[${NAMES}`),
];

/** Every sentence contains one of these. So does the second line of a sentence that is wrapped before its verb. */
export const CLAIM_KEYWORDS = [
  'luster operator',
  'waiting on ',
  'waiting up to ',
  'wait has exceeded ',
  'still updating',
  'is degraded',
  'are degraded',
  'not available',
];

/** `rest` is the text from the end of the sentence to the start of the next one. */
function parseDetails(rest: string, hasLeadingReason: boolean): Pick<OperatorClaim, 'reason' | 'message'> {
  const [text = ''] = rest.split(NEXT_BULLET, 1);
  const [prefix = '', reason = ''] = (hasLeadingReason && LEADING_REASON.exec(text)) || [];
  return { reason, message: truncate(text.slice(prefix.length).trim(), MAX_MESSAGE_LENGTH) };
}

export function findClaims(text: string): OperatorClaim[] {
  const matches = WORDINGS.flatMap(({ state, pattern }) =>
    [...text.matchAll(pattern)].map((match) => ({ state, match })),
  );
  const starts = matches.map(({ match }) => match.index).toSorted((a, b) => a - b);
  const nextStarts = new Map(starts.map((start, index) => [start, starts[index + 1]]));
  const listStart = text.indexOf(UPGRADEABLE_LIST_HEADING);
  const claims = matches.flatMap(({ state, match: { 0: words, index, groups = {} } }) => {
    const { names = '', separator = '', reason, minutes } = groups;
    const rest = separator && text.slice(index + words.length, nextStarts.get(index));
    const details = parseDetails(rest, state === 'not-upgradeable' && listStart >= 0 && listStart < index);
    const sentence = words.slice(0, words.length - separator.length).replaceAll(WHITE_SPACE, ' ');
    const claim = {
      state,
      sentence,
      ...details,
      ...(reason && { reason }),
      ...(minutes && { minutes: Number(minutes) }),
    };
    return names
      .replaceAll(WHITE_SPACE, '')
      .split(',')
      .flatMap((operator) => (ORDINARY_WORDS.has(operator) ? [] : { operator, ...claim }));
  });
  return uniqBy(claims, ({ operator, state }) => `${operator} ${state}`);
}
