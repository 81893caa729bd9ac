// Reads the messages in which a controller says that it wrote an object, or that its write met a conflict.
import { objectKey } from '../../../shared/domain/object-keys';
import { kindToResource } from '../kube/resource-names';
import type { ReadContext } from '../read-context';
import { emitNote, type MessageOrigin, type MessageReader } from './message-facts';

const UPDATE_CONFLICT =
  /Operation cannot be fulfilled on ([a-z0-9.-]{1,253}) \\{0,8}"([^"\\]{1,253})\\{0,8}": the object has been modified/g;
/** Matches the cluster-version operator's `Updating Deployment shop/cart …` and `Updating ClusterOperator metadata dns …`. */
const REWRITE =
  /Updating ([A-Z]\w{0,80}) (metadata )?(?:([a-z0-9-]{0,63})\/)?([\w.:-]{1,253}) (due to diff|with empty diff: possible hotloop)/;

function readConflicts(message: string, origin: MessageOrigin, context: ReadContext): void {
  const matches = [...message.matchAll(UPDATE_CONFLICT)];
  const objects = new Set(matches.map(([, resource = '', name = '']) => objectKey(resource, origin.namespace, name)));
  for (const object of objects) emitNote({ object, topic: 'conflict', reason: 'Conflict', message }, origin, context);
}

function readRewrite(text: string, origin: MessageOrigin, context: ReadContext): void {
  const [, kind, part = '', namespace = '', name = '', cause] = REWRITE.exec(text) ?? [];
  if (!kind) return;
  const object = objectKey(kindToResource(kind), namespace, name);
  // The diff is left out of the message, since it may quote any field of the object.
  const message = `Updating ${kind} ${part}${namespace && `${namespace}/`}${name} ${cause}`;
  const reason = cause === 'due to diff' ? 'Diff' : 'EmptyDiff';
  emitNote({ object, topic: 'rewrite', reason, message }, origin, context);
}

export const WRITE_READERS: MessageReader[] = [
  { keywords: ['has been modified'], read: readConflicts },
  { keywords: ['due to diff', 'possible hotloop'], read: readRewrite },
];
