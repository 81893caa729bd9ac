// Renames, relabels and pins a stored cluster. A pin protects a window from retention; a note is a pin at one instant.
import { uniq } from 'es-toolkit';
import { randomUUID } from 'node:crypto';
import type { ClusterChange } from '../../shared/api/cluster-change';
import type { Pin } from '../../shared/api/overview-responses';
import { checkClusterName, parseLabels } from '../../shared/domain/cluster';
import { applyLabelChanges, findLabelChanges } from '../../shared/domain/label-changes';
import type { Labels } from '../../shared/domain/report';
import { UserError } from '../../shared/lib/errors';
import { MINUTE, wallClock } from '../../shared/lib/time';
import type { EmbeddedStore } from './embedded-store';

const MAX_PINS = 1000;
/** A note protects this much time on each side of it, so that the data that it is about stays. */
const NOTE_MARGIN = 15 * MINUTE;

type PinRequest = { from?: number; to?: number; at?: number; text: string; author?: string };
type NameAndLabels = { name: string; labels: Labels };

/** Throws if a value has changed since the caller saw it, and the caller would now change it again. */
function refuseStaleChange(seen: NameAndLabels, current: NameAndLabels, next: NameAndLabels): void {
  const ownChanges = findLabelChanges(current.labels, next.labels);
  const overwritten = Object.entries(findLabelChanges(seen.labels, current.labels))
    .filter(([key]) => Object.hasOwn(ownChanges, key))
    .map(([key, value]) => (value === null ? `removed the label ${key}` : `set the label ${key}=${value}`));
  if (current.name !== seen.name && next.name !== current.name)
    overwritten.unshift(`renamed the cluster to "${current.name}"`);
  if (overwritten.length > 0)
    throw new UserError(`Someone else has ${overwritten.join(' and ')} in the meantime. Nothing was saved.`, 412);
}

export function updateNameAndLabels(store: EmbeddedStore, currentName: string, change: ClusterChange): Promise<void> {
  return store.updateCluster(currentName, async (cluster) => {
    const name = checkClusterName(change.name ?? cluster.name);
    const owner = await store.findCluster(name);
    if (owner && owner.key !== cluster.key)
      throw new UserError(`"${name}" is or was the name of another cluster, and links to it still work.`, 409);
    const labels = applyLabelChanges(change.labels ?? cluster.labels, change.labelChanges ?? {});
    const newLabels = applyLabelChanges(change.labels ?? {}, change.labelChanges ?? {});
    // Parsing validates the labels. The spaces make a key that contains "=" invalid, instead of a shorter key.
    parseLabels(Object.entries(newLabels).map(([key, value]) => `${key.replaceAll('=', ' = ')}=${value}`));
    if (change.seen) refuseStaleChange(change.seen, cluster, { name, labels });
    return { ...cluster, name, names: uniq([...cluster.names, name]), labels };
  });
}

/** Returns the new pin, or an existing one with the same text and author that already covers it. */
export async function addPin(store: EmbeddedStore, name: string, request: PinRequest): Promise<Pin> {
  const { from, to, at, text, author } = request;
  // A pin cannot reach far into the future, because that would switch retention off.
  const maxTo = wallClock() + NOTE_MARGIN;
  const span =
    at === undefined ? { from, to: to && Math.min(to, maxTo) } : { from: at - NOTE_MARGIN, to: at + NOTE_MARGIN };
  if (!span.from || !span.to || span.from > span.to)
    throw new UserError('A pin needs "at", or "from" and "to" in that order.');
  if (at !== undefined && !text.trim()) throw new UserError('A note needs some text.');
  const pin: Pin = { id: randomUUID(), from: span.from, to: span.to, at: at ?? null, text: text.trim().toWellFormed() };
  // A kept window has no author, so that one pin serves everyone who shares it.
  if (at !== undefined && author) pin.author = author;
  const coversPin = (old: Pin) =>
    old.at === pin.at && old.text === pin.text && old.author === pin.author && old.from <= pin.from && old.to >= pin.to;
  let existing: Pin | undefined;
  await store.updateCluster(name, (cluster) => {
    existing = cluster.pins.find(coversPin);
    if (existing) return cluster;
    if (cluster.pins.length >= MAX_PINS)
      throw new UserError(`A cluster holds at most ${MAX_PINS} pins. Remove some first.`, 409);
    return { ...cluster, pins: [...cluster.pins, pin] };
  });
  return existing ?? pin;
}

export function removePin(store: EmbeddedStore, name: string, id: string): Promise<void> {
  return store.updateCluster(name, (cluster) => {
    if (!cluster.pins.some((pin) => pin.id === id)) throw new UserError('There is no such pin.', 404);
    return { ...cluster, pins: cluster.pins.filter((pin) => pin.id !== id) };
  });
}
