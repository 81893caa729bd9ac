// Finds the private parts of a text: addresses and hosts by their form, and the learned names by their letters.
import { isIP } from 'node:net';
import { groupBy } from '../../../shared/lib/lists';
import type { LearnedNames } from './learn-names';
import { AFTER_NAME, MENTIONS, POSSIBLE_WRITER } from './mentions';
import * as patterns from './patterns';
import type { PlaceholderKind, PrivateName } from './placeholders';
import { isPublicDomain } from './public-names';

/** A part of a text. Without a `name` it is public, and no later finder sees it. */
export type Found = { start: number; length: number; name?: PrivateName };

/** Returns the parts in the order of the text. They may overlap, and then the first counts. */
export type Finder = (text: string) => Found[];

const WORD = /[\p{L}\p{N}]+/gu;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const FIRST_WORD = /^[\p{L}\p{N}]+/u;
/** An escape that runs into the word after it: `~1` in a JSON pointer, `%2F` in a URL. */
const ESCAPE = /^(?:~[01]|%[\da-f]{2})/i;
const MAX_ESCAPE_LENGTH = 3;

const toFound = (kind: PlaceholderKind, start: number, text: string): Found => ({
  start,
  length: text.length,
  name: { kind, original: text.toLowerCase() },
});

const findPattern =
  (kind: PlaceholderKind, pattern: RegExp): Finder =>
  (text) =>
    [...text.matchAll(pattern)].map((match) => toFound(kind, match.index, match[0]));

/** A digit is required, because a name such as `A::B` is a valid address too. */
const isIpv6Address = (text: string): boolean => isIP(text) === 6 && /\d/.test(text);

const findIpv6Addresses: Finder = (text) =>
  [...text.matchAll(patterns.IPV6_CANDIDATE)].flatMap(({ 0: candidate, index }) => {
    if (!candidate.includes(':')) return [];
    const token = candidate.replace(patterns.TRAILING_PUNCTUATION, '');
    if (isIpv6Address(token)) return toFound('ip', index, token);
    const [, prefix = '', address = '', port = ''] = patterns.WORD_IPV6_PORT.exec(token) ?? [];
    // What looks like a port may be the address's last group.
    const ipv6 = [address + port, address].find(isIpv6Address);
    return ipv6 ? toFound('ip', index + prefix.length, ipv6) : [];
  });

/** Finds the longest name at the start of each word, in any case. The time does not grow with the number of names. */
function createNameFinder(names: Iterable<readonly [string, PrivateName]>): Finder {
  const byText = new Map([...names].map(([text, name]) => [text.slice(text.search(WORD_CHARACTER)), name]));
  const byFirstWord = groupBy([...byText.keys()], (text) => FIRST_WORD.exec(text)?.[0] ?? '');
  const lengthsByFirstWord = new Map(
    [...byFirstWord].map(([word, group]) => [
      word,
      [...new Set(group.map(({ length }) => length))].toSorted((a, b) => b - a),
    ]),
  );
  function findAt(text: string, start: number, word: string): Found | undefined {
    for (const length of lengthsByFirstWord.get(word.toLowerCase()) ?? []) {
      const name = byText.get(text.slice(start, start + length).toLowerCase());
      if (name && !WORD_CHARACTER.test(text.charAt(start + length))) return { start, length, name };
    }
    return undefined;
  }
  return (text) =>
    [...text.matchAll(WORD)].flatMap(({ 0: word, index }) => {
      const escape = ESCAPE.exec(text.charAt(index - 1) + word.slice(0, MAX_ESCAPE_LENGTH))?.[0].slice(1);
      const afterEscape = escape && findAt(text, index + escape.length, word.slice(escape.length));
      return findAt(text, index, word) ?? (afterEscape || []);
    });
}

/** Decides whether words with dots between them are a host, a public name, or neither. */
function classifyDottedName(token: string, tokenStart: number, learned: LearnedNames): Found | undefined {
  const path = patterns.BEFORE_LABEL.exec(token)?.[0] ?? '';
  const start = tokenStart + path.length;
  const written = token.slice(path.length).replace(patterns.SUFFIX_AFTER_DOMAIN, '');
  const name = written.toLowerCase();
  const labels = name.split('.');
  if (labels.length < 2 || patterns.SERVICE_NAME.test(name)) return undefined;
  if (isPublicDomain(name)) return { start, length: name.length };
  const group = learned.apiGroups.get(name.replace(patterns.API_VERSION_LABEL, ''));
  if (group) {
    // Any other API group may be the site's own domain. The plural before it stays, and so does a group such as `apps`.
    const groupStart = start + name.length - group.length;
    return group.includes('.') ? toFound('host', groupStart, group) : { start, length: name.length };
  }
  const beginsWithHost = learned.names.get(labels[0] ?? '')?.kind === 'host';
  const isOfSite = beginsWithHost || labels.some((label) => learned.siteLabels.has(label));
  if (learned.domains.has(name) || (isOfSite && /\.[a-z][^.]*$/.test(name))) return toFound('host', start, name);
  if (patterns.FIELD_PATH.test(name)) return undefined;
  // A host may be written in capitals, but `v1.Network` is a type.
  const inOneCase = written === written.toUpperCase() ? name : written;
  const isHost = patterns.TOP_LEVEL_DOMAIN.test(inOneCase) || patterns.PRIVATE_DOMAIN.test(inOneCase);
  return isHost ? toFound('host', start, name) : undefined;
}

/** Finds people whose name is a common word, such as `operator`, where the text says that it is a user's name. */
function createCommonUserFinders({ users, names, managers }: LearnedNames): Finder[] {
  const commonUsers = new Set([...users].filter((user) => !names.has(user)));
  if (commonUsers.size === 0) return [];
  const mentions = MENTIONS.filter(({ kind }) => kind === 'user').map(({ pattern }) => pattern);
  return [...mentions, POSSIBLE_WRITER].map(
    (pattern) => (text) =>
      [...text.matchAll(pattern)].flatMap(({ 1: mention = '', indices }) => {
        const user = mention.replace(AFTER_NAME, '').toLowerCase();
        const isUser = commonUsers.has(user) && !(pattern === POSSIBLE_WRITER && managers.has(user));
        return isUser ? toFound('user', indices?.[1]?.[0] ?? 0, user) : [];
      }),
  );
}

/** Ends the text that later finders see at each escape. The `\n` of `C:\Users\nick` is none, since it is in a name. */
function createEscapeFinder(nameFinders: readonly Finder[]): Finder {
  return (text) => {
    const escapes = [...text.matchAll(patterns.BACKSLASH_ESCAPE)];
    const names = escapes.length > 0 ? nameFinders.flatMap((find) => find(text)) : [];
    const isInName = (index: number): boolean =>
      names.some(({ start, length }) => index >= start && index < start + length);
    return escapes.flatMap(({ 0: escape, index }) =>
      isInName(index + 1) ? [] : { start: index, length: escape.length },
    );
  };
}

/** Each finder sees only what the ones before it left. */
export function createFinders(learned: LearnedNames): Finder[] {
  // A name of several parts comes before the patterns, so that the pod `etcd-NODE.DOMAIN` keeps its `etcd-`.
  const compoundNames = [...learned.names].filter(([text, { kind }]) => kind === 'cluster' || /[^\w-]/.test(text));
  const findNames = createNameFinder(learned.names);
  const commonUserFinders = createCommonUserFinders(learned);
  return [
    findPattern('arn', patterns.ARN),
    findPattern('user', patterns.URL_CREDENTIALS),
    createEscapeFinder([findNames, ...commonUserFinders]),
    createNameFinder(compoundNames),
    findPattern('user', patterns.EMAIL_ADDRESS),
    ...commonUserFinders,
    (text) =>
      [...text.matchAll(patterns.DOTTED_NAME)].flatMap(
        (match) => classifyDottedName(match[0], match.index, learned) ?? [],
      ),
    findPattern('mac', patterns.MAC_ADDRESS),
    findIpv6Addresses,
    findPattern('ip', patterns.IPV4_ADDRESS),
    findNames,
    findPattern('uid', patterns.UUID),
    findPattern('host', patterns.MACHINE_NAME),
  ];
}
