// Replaces host names, addresses, people and cluster IDs in any JSON value, each by the same stand-in everywhere.
// Stand-ins are numbered, not hashed: a hash of an address is undone by trying them all.
import { isIP } from 'node:net';

/** API groups and label prefixes look like host names, and say nothing about a site. */
const API_NAME =
  /(?:^|\.)(?:k8s\.io|x-k8s\.io|kubernetes\.io|openshift\.io|coreos\.com|metal3\.io|cncf\.io|argoproj\.io)$/;
const PUBLIC_ENDING =
  /^(?:com|net|org|io|dev|cloud|edu|gov|mil|int|info|biz|app|tech|xyz|local|localdomain|internal|lan|lab|home|corp|intra|intranet|private|test|example|invalid|arpa|svc|(?!gz|xz|go|js|py|sh|md|rc|ec|id|ts)[a-z]{2})$/;
/** Roots of field paths and of OLM's labels. */
const FIELD_PATH = /^(?:spec|status|metadata|data|olm)\./;
const USER_KEYS = new Set(['user', 'actors']);

const TOKEN = /[\w][\w.:@-]{0,400}|::[\da-f:.]{1,45}/gi;
const IPV4 = /(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\d)/g;
const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi;
/** Names that clouds and the installer give to machines. */
const MACHINE =
  /ip(?:-\d{1,3}){4}|(?:[a-z\d]{1,30}-){0,8}(?:master|worker|infra|bootstrap)-(?:[a-z\d]{1,20}-){0,5}(?:\d{1,3}|[bcdfghj-np-tv-z\d]{5})(?![a-z\d])/g;
const NODE_MENTION = /(?:system:node:|\bnodes(?:\/-)?\/|\b[nN]ode[ /]\\?"|\bnode\/)([a-z\d][a-z\d.-]{0,252})/g;
const URL_HOST = /\b[a-z]{2,8}:\/\/([a-z][a-z\d.-]{0,252})/gi;

function mapStrings(value: unknown, key: string, change: (text: string, key: string) => string): unknown {
  if (typeof value === 'string') return change(value, key);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, key, change));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapStrings(item, name, change)]));
}

const escapeRegExp = (text: string): string => text.replace(/[^\w]/g, '\\$&');

export function mask<T>(value: T, managers: ReadonlySet<string> = new Set()): T {
  // What only its place gives away is learnt first, and then replaced wherever else it stands.
  const learnt = new Map<string, string>();
  const groups = new Set<string>();
  mapStrings(value, '', (text, key) => {
    if (USER_KEYS.has(key) && text && !text.startsWith('system:') && !managers.has(text)) learnt.set(text, 'user');
    if (key === 'cluster-id') learnt.set(text, 'cluster');
    if (key === 'object' || key === 'resources') groups.add(text.split('/', 1)[0] ?? '');
    for (const [, host = ''] of [...text.matchAll(NODE_MENTION), ...text.matchAll(URL_HOST)]) {
      const name = host.replace(/\.+$/, '');
      if (name.length > 2 && name !== 'localhost' && !API_NAME.test(name)) learnt.set(name, 'host');
    }
    return text;
  });
  const names = [...learnt.keys()].toSorted((a, b) => b.length - a.length).map(escapeRegExp);
  const known = names.length > 0 ? new RegExp(`(?<![A-Za-z\\d])(?:${names.join('|')})(?![A-Za-z\\d])`, 'g') : /(?!)/g;

  const standIns = new Map<string, string>();
  const counts = new Map<string, number>();
  const standIn = (kind: string, real: string): string => {
    if (!standIns.has(real)) standIns.set(real, `${kind}-${counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind)}`);
    return standIns.get(real) ?? '';
  };
  const maskToken = (whole: string): string => {
    const token = whole.replace(/(?<!:):$|\.+$/, '');
    const tail = whole.slice(token.length);
    if (isIP(token) === 6) return standIn('ip', token) + tail;
    if (/^[^@:]+@[^@:]+\.[a-z]{2,}$/i.test(token)) return standIn('user', token) + tail;
    const parts = token.split(/([:@])/).map((part) => {
      const name = part.toLowerCase().replace(/\.(?:ya?ml|json|log|txt)$|\.[\da-f]{16}$/, '');
      const isHost =
        name.includes('.') &&
        PUBLIC_ENDING.test(name.slice(name.lastIndexOf('.') + 1)) &&
        !API_NAME.test(name) &&
        !FIELD_PATH.test(name) &&
        !groups.has(name);
      return isHost
        ? standIn('host', name) + part.slice(name.length)
        : part
            .replace(IPV4, (address) => standIn('ip', address))
            .replace(MACHINE, (machine) => standIn('host', machine));
    });
    return parts.join('') + tail;
  };
  return mapStrings(value, '', (text, key) => {
    if (key === 'auditId' || key === 'bug' || key === 'id') return text;
    const general = text
      .replace(UUID, (id) => standIn(learnt.get(id) ?? 'uid', id))
      .replace(TOKEN, (token) => (learnt.has(token) ? token : maskToken(token)));
    return general.replace(known, (name) => standIn(learnt.get(name) ?? 'host', name));
  }) as T;
}
