// Whether times are shown in UTC or in local time. It is the reader's preference, like the theme, and so not in a link.
import { useSyncExternalStore } from 'react';
import type { TimeZone } from '../../shared/format/times';

const STORAGE_KEY = 'flapscope-time-zone';
const listeners = new Set<() => void>();

function loadTimeZone(): TimeZone {
  try {
    return localStorage.getItem(STORAGE_KEY) === 'local' ? 'local' : 'utc';
  } catch {
    // An iframe on another site may not be allowed to use storage.
    return 'utc';
  }
}

let currentZone = loadTimeZone();

export function setTimeZone(zone: TimeZone): void {
  currentZone = zone;
  for (const listener of listeners) listener();
  try {
    localStorage.setItem(STORAGE_KEY, zone);
  } catch {
    // Without storage the choice lasts until the page is closed.
  }
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useTimeZone = (): TimeZone => useSyncExternalStore(subscribe, () => currentZone);
