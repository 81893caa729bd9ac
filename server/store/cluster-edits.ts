// What people do to a stored cluster: rename, relabel, pin.
import { randomUUID } from 'node:crypto';
import type { Pin } from '../../shared/api/responses';
import { checkClusterName, parseLabels } from '../../shared/domain/cluster';
import type { Labels } from '../../shared/domain/report';
import { UserError } from '../../shared/lib/errors';
import { MINUTE, wallClock } from '../../shared/lib/time';
import type { EmbeddedStore } from './embedded-store';

const MOST_PINS = 1000;
/** A note spares this much on each side of it from retention, or it would soon point at nothing. */
const AROUND_NOTE = 15 * MINUTE;

export async function updateNameAndLabels(
  store: EmbeddedStore,
  current: string,
  change: { name?: string; labels?: Labels },
): Promise<void> {
  await store.updateCluster(current, async (cluster) => {
    const name = checkClusterName(change.name ?? cluster.name);
    const holder = await store.findCluster(name);
    if (holder && holder.key !== cluster.key)
      throw new UserError(`"${name}" is or was the name of another cluster, and links to it still work.`, 409);
    const { labels = cluster.labels } = change;
    // A key with "=" in it would pass as a shorter key.
    parseLabels(Object.entries(change.labels ?? {}).map(([key, value]) => `${key.replaceAll('=', ' = ')}=${value}`));
    return { ...cluster, name, names: [...new Set([...cluster.names, name])], labels };
  });
}

export async function addPin(
  store: EmbeddedStore,
  name: string,
  { from, to, at, text }: { from?: number; to?: number; at?: number; text: string },
): Promise<Pin> {
  // Nobody can pin the future, which would switch retention off.
  const span =
    at === undefined
      ? { from, to: to && Math.min(to, wallClock() + AROUND_NOTE) }
      : { from: at - AROUND_NOTE, to: at + AROUND_NOTE };
  if (!span.from || !span.to || span.from > span.to)
    throw new UserError('A pin needs "at", or "from" and "to" in that order.');
  if (at !== undefined && !text.trim()) throw new UserError('A note needs some text.');
  let pin: Pin = { id: randomUUID(), from: span.from, to: span.to, at: at ?? null, text: text.trim().toWellFormed() };
  await store.updateCluster(name, (cluster) => {
    const same = cluster.pins.find(
      (old) => old.at === pin.at && old.text === pin.text && old.from <= pin.from && old.to >= pin.to,
    );
    if (!same && cluster.pins.length >= MOST_PINS)
      throw new UserError(`A cluster holds at most ${MOST_PINS} pins. Remove some first.`, 409);
    pin = same ?? pin;
    return same ? cluster : { ...cluster, pins: [...cluster.pins, pin] };
  });
  return pin;
}

export async function removePin(store: EmbeddedStore, name: string, id: string): Promise<void> {
  await store.updateCluster(name, (cluster) => {
    if (!cluster.pins.some((pin) => pin.id === id)) throw new UserError('There is no such pin.', 404);
    return { ...cluster, pins: cluster.pins.filter((pin) => pin.id !== id) };
  });
}
