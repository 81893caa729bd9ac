// Learns which names the data itself marks as hosts, people and accounts, so that they can be replaced everywhere.
import { memoize } from 'es-toolkit';
import { isOpenShiftNamespace, parseObjectKey } from '../../../shared/domain/object-keys';
import { groupBy } from '../../../shared/lib/lists';
import { mapStrings, type Role } from './field-roles';
import { AFTER_NAME, MANAGER_HOST, MENTIONS, type MentionKind } from './mentions';
import { findNameOfObject } from './named-objects';
import * as patterns from './patterns';
import type { PlaceholderKind, PrivateName } from './placeholders';
import { COMMON_WORDS, isPublicDomain } from './public-names';

/** All names are in lower case. */
export interface LearnedNames {
  /** What is replaced wherever it is a whole word. A short form has the `original` of the name that it stands for. */
  names: Map<string, PrivateName>;
  /** Hosts with a dot that are no nodes. One is replaced only as a whole, since it may be the end of another. */
  domains: Set<string>;
  /** The labels that only this site's domains have: the names of its organisation and its clusters. */
  siteLabels: Set<string>;
  /** Every person, also one called `operator`, who is not in `names` because that is a word of every report. */
  users: Set<string>;
  managers: Set<string>;
  /** The API group of each resource, such as `widgets.acme.com`, which looks like a host. */
  apiGroups: Map<string, string>;
}

/** What the data says, before the common words and public names are sorted out. */
type Marks = Record<MentionKind | 'manager' | 'cluster' | 'uid' | 'term' | 'resource' | 'dottedName', Set<string>>;

/** A shorter label or short form would also match abbreviations. */
const MIN_LABEL_LENGTH = 4;
/** A label of this length with a digit, such as `prod-x7k2`, was made for one cluster. */
const MIN_GENERATED_LABEL_LENGTH = 8;
/** A short number, or one or two letters. */
const TRIVIAL_NAME = /^(?:\d{0,5}|[a-z]{1,2})$/;
const CUSTOM_RESOURCE_DEFINITIONS = 'customresourcedefinitions';

export const dropTruncatedWords = (text: string): string =>
  text.includes('…') ? text.replace(patterns.TRUNCATED_WORD, '…') : text;

const firstLabel = (name: string): string => name.split('.', 1)[0] ?? '';
const dropFirstLabel = (name: string): string => name.slice(firstLabel(name).length + 1);

function collectMarks(sources: readonly unknown[]): Marks {
  const marks: Marks = {
    node: new Set(),
    host: new Set(),
    user: new Set(),
    account: new Set(),
    manager: new Set(),
    cluster: new Set(),
    uid: new Set(),
    term: new Set(),
    resource: new Set(),
    dottedName: new Set(),
  };
  const mark = (kind: keyof Marks, name: string) => name && marks[kind].add(name.toLowerCase());
  const markResource = (resource: string): void => {
    mark('resource', resource);
    mark('term', firstLabel(resource));
  };
  const markObject = (key: string): void => {
    const { resource, plural, namespace, name } = parseObjectKey(key);
    markResource(resource);
    if (isOpenShiftNamespace(namespace)) mark('term', namespace);
    if (plural === CUSTOM_RESOURCE_DEFINITIONS) markResource(name);
    const named = findNameOfObject(key);
    if (named) mark(named.kind, named.name);
  };
  const markMentions = memoize((text: string): void => {
    const intact = dropTruncatedWords(text);
    // The `\n` of a quoted message is an escape, but that of a path on Windows is not.
    for (const reading of new Set([intact, intact.replace(patterns.BACKSLASH_ESCAPE, '\n')])) {
      for (const { kind, pattern } of MENTIONS)
        for (const [, name = ''] of reading.matchAll(pattern)) mark(kind, name.replace(AFTER_NAME, ''));
      for (const [name] of reading.matchAll(patterns.DOTTED_NAME)) mark('dottedName', name);
    }
  });
  const markField = (text: string, role: Role): string => {
    if (role === 'user' || role === 'manager' || role === 'cluster') mark(role, text);
    if (role === 'manager') mark('node', MANAGER_HOST.exec(text)?.[1] ?? '');
    if (role === 'fixed' || role === 'term') mark('term', text);
    if (role === 'resource') markResource(text);
    if (role === 'object') markObject(text);
    if (role !== 'fixed') markMentions(text);
    return text;
  };
  mapStrings(sources, markField);
  return marks;
}

/** The `jo` of `jo@acme.com`, `ACME\jo`, `oidc:jo` and `https://issuer#jo`. */
const shortenUserName = (user: string): string =>
  user
    .split('@', 1)[0]
    ?.split(/[:#/\\]/)
    .at(-1) ?? '';

/** Pairs each short form with the one name that it stands for, or with itself if several names share it. */
const listShortForms = (names: readonly string[], shorten: (name: string) => string): [string, string][] =>
  [...groupBy(names, shorten)].map(([short, group]) => {
    const [only = short, second] = group.filter((name) => name !== short);
    return [short, second ? short : only];
  });

/** The names of the organisation and the cluster also appear alone, in namespaces, API groups and machines' names. */
function listSiteLabels(nodes: string[], hosts: string[], users: string[], dottedNames: string[]): string[] {
  const clusterDomains = dottedNames.flatMap((name) => patterns.CLUSTER_DOMAIN.exec(name)?.[1] ?? []);
  const nodeDomains = nodes.map(dropFirstLabel);
  const mailDomains = users.flatMap((user) => user.split('@').slice(1));
  const organisations = [...clusterDomains, ...nodeDomains, ...mailDomains].flatMap(
    (domain) => patterns.ORGANISATION_LABEL.exec(domain)?.[1] ?? [],
  );
  const generated = [...nodes, ...hosts]
    .flatMap((host) => host.split('.').slice(1))
    .filter((label) => label.length >= MIN_GENERATED_LABEL_LENGTH && /\d/.test(label));
  const infrastructures = nodes.flatMap((node) => patterns.INFRASTRUCTURE_NAME.exec(node)?.[1] ?? []);
  return [...organisations, ...clusterDomains.map(firstLabel), ...generated, ...infrastructures].filter(
    (label) => label.length >= MIN_LABEL_LENGTH,
  );
}

export function learnNames(sources: readonly unknown[]): LearnedNames {
  const marks = collectMarks(sources);
  const isCommonWord = (word: string): boolean => COMMON_WORDS.has(word) || marks.term.has(word);
  const isCommon = (name: string): boolean =>
    TRIVIAL_NAME.test(name) || isCommonWord(name) || name.split('-').every(isCommonWord);
  const isPrivateHost = (name: string): boolean =>
    !isPublicDomain(name) && !patterns.SERVICE_NAME.test(name) && !marks.resource.has(name);

  const names = new Map<string, PrivateName>();
  const add = (kind: PlaceholderKind, name: string, original = name) =>
    isCommon(name) || names.has(name) || names.set(name, { kind, original });
  const nodes = [...marks.node].filter(isPrivateHost);
  const hosts = [...marks.host].filter(isPrivateHost);
  const users = [...marks.user].filter((user) => !user.startsWith('system:'));
  const siteLabels = listSiteLabels(nodes, hosts, users, [...marks.dottedName].filter(isPrivateHost));

  for (const kind of ['cluster', 'uid', 'account'] as const) for (const name of marks[kind]) add(kind, name);
  // Titles and pods' names give a node by the first label of its name.
  for (const [short, node] of listShortForms(nodes, firstLabel)) add('host', short, node);
  for (const node of nodes) add('host', node);
  for (const user of users) add('user', user);
  for (const [short, user] of listShortForms(users, shortenUserName))
    if (short.length >= MIN_LABEL_LENGTH && !marks.manager.has(short)) add('user', short, user);
  for (const [short, host] of listShortForms(hosts, firstLabel))
    if (marks.host.has(short) || (short.length > MIN_LABEL_LENGTH && /\d/.test(short))) add('host', short, host);
  for (const label of siteLabels) add('host', label);

  return {
    names,
    domains: new Set(hosts.filter((host) => host.includes('.'))),
    siteLabels: new Set(siteLabels.filter((label) => !isCommon(label))),
    users: new Set(users),
    managers: marks.manager,
    apiGroups: new Map([...marks.resource].map((resource) => [resource, dropFirstLabel(resource)])),
  };
}
