// What a loop such as `while sleep 60; do date -u; oc get co -o json; done` prints. Times are seconds after `START`.
import { dump } from 'js-yaml';
import { MILLISECOND } from '../../shared/lib/time';
import { at, stamp } from './fixtures';

export function dateLine(time) {
  const [weekday, day, month, year, clock] = new Date(at(time) / MILLISECOND).toUTCString().split(/,? /);
  return `${weekday} ${month} ${day} ${clock} UTC ${year}\n`;
}

const toList = (items) => ({ apiVersion: 'v1', items, kind: 'List' });
export const jsonList = (items) => `${JSON.stringify(toList(items), null, 2)}\n`;
export const yamlList = (items) => dump(toList(items), { skipInvalid: true, noRefs: true, sortKeys: true });

/** `command` is what follows `oc get`, and the first row is the header. */
export const table = (command, ...rows) =>
  `$ oc get ${command}\n${rows.map((cells) => `${cells.map((cell) => cell.padEnd(20)).join('')}\n`).join('')}`;

/** A node's heartbeat gives it a new version, and changes nothing else. */
export const withHeartbeat = (node, time) => ({
  ...node,
  metadata: { ...node.metadata, resourceVersion: String(1000 + time) },
  status: { conditions: node.status.conditions.map((own) => ({ ...own, lastHeartbeatTime: stamp(time) })) },
});
