// The token with which the user signed in. It is kept for this browser tab only.
import { useSyncExternalStore } from 'react';

const STORAGE_KEY = 'flapscope-token';
const listeners = new Set<() => void>();

export function readToken(): string | null {
  try {
    return sessionStorage.getItem(STORAGE_KEY);
  } catch {
    // An iframe on another site may not be allowed to use storage.
    return null;
  }
}

export function saveToken(token: string): void {
  sessionStorage.setItem(STORAGE_KEY, token);
  for (const listener of listeners) listener();
}

/** Loads the page again, so that nothing that the token gave access to stays on the screen or in a cache. */
export function signOut(): void {
  sessionStorage.removeItem(STORAGE_KEY);
  location.reload();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useHasToken = (): boolean => useSyncExternalStore(subscribe, () => readToken() !== null);
