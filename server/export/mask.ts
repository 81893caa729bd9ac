// Replaces host names, addresses, people and cluster IDs in any JSON value, each by the same stand-in everywhere.
// Stand-ins are numbered, not hashed: a hash of an address is undone by trying them all.
import { isIP } from 'node:net';

/** API groups and label prefixes look like host names, and say nothing about a site. */
const API_NAME =
  /(?:^|\.)(?:k8s\.io|x-k8s\.io|kubernetes\.io|openshift\.io|coreos\.com|metal3\.io|cncf\.io|argoproj\.io)$/;
const PUBLIC_ENDING =
  /^(?:com|net|org|io|dev|cloud|edu|gov|mil|int|info|biz|app|tech|xyz|local|localdomain|internal|lan|lab|home|corp|intra|intranet|private|test|example|invalid|arpa|svc|bank|systems|online|site|network|services|solutions|group|global|company|cluster|prod|(?!gz|xz|go|js|py|sh|md|rc|ec|ts)[a-z]{2})$/;
/** Roots of field paths and of OLM's labels. */
const FIELD_PATH = /^(?:spec|status|metadata|data|olm)\.(?!.*\.(?:com|net|org|internal|local)$)/;
const USER_KEYS = new Set(['user', 'actors']);

const TOKEN = /[\w][\w.:@-]{0,400}|::[\da-f:.]{1,45}/gi;
const IPV4 = /(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\d)/g;
const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi;
/** Names that clouds and the installer give to machines. */
const MACHINE =
  /ip(?:-\d{1,3}){4}|(?:[a-z\d]{1,30}-){0,8}(?:master|worker|infra|bootstrap)-(?:[a-z\d]{1,20}-){0,5}(?:\d{1,3}|[bcdfghj-np-tv-z\d]{5})(?![a-z\d])/g;
const NODE_MENTION =
  /(?:system:node:|\bnodes(?:\/-)?\/|\b[nN]odes?[ /]\\?"|\bnode\/|\b(?:[nN]ode|[hH]ost|lookup) (?=[a-z-]{1,60}[\d.][a-z\d]))([a-z\d][a-z\d.-]{0,252})/g;
const USER_MENTION = /\b[uU]ser \\?"(?!system:)([^"\\]{1,200})/g;
const URL_HOST = /\b[a-z]{2,8}:\/\/([a-z][a-z\d.-]{0,252})/gi;

function mapStrings(value: unknown, key: string, change: (text: string, key: string) => string): unknown {
  if (typeof value === 'string') return change(value, key);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, key, change));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapStrings(item, name, change)]));
}

/** A word that was cut short may be half a host name or address, which nothing would recognise. */
const whole = (text: string): string =>
  text.includes('…') ? text.replace(/(?<![\w.:@-])[\w.:@-]{1,400}…/g, '…') : text;

const escapeRegExp = (text: string): string => text.replace(/[^\w]/g, '\\$&');

/** The domain name that a word is or begins with, less the ending of a file or an event that is named after it. */
function domainIn(word: string, groups: ReadonlySet<string>): string | null {
  const name = word
    .toLowerCase()
    .replace(/\.(?:ya?ml|json|log|txt)$|\.[\da-f]{16}$|(?<=\.(?:com|net|org|internal|local))[-_][\w-]*$/, '');
  const isDomain = name.includes('.') && PUBLIC_ENDING.test(name.slice(name.lastIndexOf('.') + 1));
  return isDomain && !API_NAME.test(name) && !FIELD_PATH.test(name) && !groups.has(name) ? name : null;
}

/** What only its place gives away, each with its kind. It is then replaced wherever else it stands. */
function learn(value: unknown, managers: ReadonlySet<string>): { names: Map<string, string>; groups: Set<string> } {
  const [names, groups] = [new Map<string, string>(), new Set<string>()];
  mapStrings(value, '', (text, key) => {
    if (USER_KEYS.has(key) && text && !text.startsWith('system:') && !managers.has(text)) names.set(text, 'user');
    for (const [, user = ''] of text.matchAll(USER_MENTION)) names.set(user, 'user');
    if (key === 'cluster-id') names.set(text, 'cluster');
    if (key === 'object' || key === 'resources') groups.add(text.split('/', 1)[0] ?? '');
    for (const [, host = ''] of [...whole(text).matchAll(NODE_MENTION), ...whole(text).matchAll(URL_HOST)]) {
      const name = host.replace(/\.+$/, '');
      if (name.length > 2 && name !== 'localhost' && !API_NAME.test(name)) names.set(name, 'host');
      // A cluster's own label turns up in names that were cut short, and in those of its machines.
      for (const label of API_NAME.test(name) ? [] : name.split('.'))
        if (label.length >= 8 && /\d/.test(label)) names.set(label, 'host');
    }
    return text;
  });
  return { names, groups };
}

export function mask<T>(value: T, managers: ReadonlySet<string> = new Set()): T {
  const { names, groups } = learn(value, managers);
  const patterns = [...names.keys()].toSorted((a, b) => b.length - a.length).map(escapeRegExp);
  // Quoted messages have `\n` for a line break, which runs into the next word.
  const known = new RegExp(`(?<=^|[^A-Za-z\\d]|\\\\n)(?:${patterns.join('|') || '(?!)'})(?![A-Za-z\\d])`, 'g');
  const standIns = new Map<string, string>();
  const counts = new Map<string, number>();
  const standIn = (kind: string, real: string): string => {
    if (!standIns.has(real)) standIns.set(real, `${kind}-${counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind)}`);
    return standIns.get(real) ?? '';
  };
  const maskWord = (word: string): string => {
    const domain = domainIn(word, groups);
    if (domain) return standIn('host', domain) + word.slice(domain.length);
    return word
      .replace(IPV4, (address) => standIn('ip', address))
      .replace(MACHINE, (machine) => standIn('host', machine));
  };
  const maskToken = (found: string): string => {
    const token = found.replace(/(?<!:):$|\.+$/, '');
    // An IPv6 address may follow a word and a colon, and have a port with no brackets.
    const [, before = '', address = '', port = ''] = isIP(token)
      ? []
      : (/^([\w-]{0,60}[g-z_-][\w-]{0,60}:)?([\da-f:]{4,45}?)(:\d{1,5})?$/i.exec(token) ?? []);
    const bare = [address + port, address].find((each) => isIP(each) === 6 && /\d/.test(each));
    if (bare) return before + standIn('ip', bare) + found.slice(before.length + bare.length);
    const kind =
      isIP(token) === 6 && /\d/.test(token) ? 'ip' : /^[^@:]+@[^@:]+\.[a-z]{2,}$/i.test(token) ? 'user' : null;
    return (
      (kind
        ? standIn(kind, token)
        : token
            .split(/([:@])/)
            .map(maskWord)
            .join('')) + found.slice(token.length)
    );
  };
  return mapStrings(value, '', (text, key) =>
    key === 'auditId' || key === 'bug' || key === 'id'
      ? text
      : whole(text)
          .replace(known, (name) => standIn(names.get(name) ?? 'host', name))
          .replace(UUID, (id) => standIn('uid', id))
          .replace(TOKEN, maskToken),
  ) as T;
}
