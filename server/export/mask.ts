// Replaces host names, addresses, people and IDs in reports and API responses, each by the same placeholder everywhere.
// It first learns the names that the data marks as such, and then replaces them wherever they stand.
import { memoize } from 'es-toolkit';
import { mapStrings, type FieldRoles, type Role } from './masking/field-roles';
import { createFinders, type Finder } from './masking/finders';
import { dropTruncatedWords, learnNames } from './masking/learn-names';
import { createPlaceholders, type GetPlaceholder } from './masking/placeholders';

export type Masker = <T>(value: T, roles?: FieldRoles) => T;

/** Passes what the first finder leaves to the others, so that no placeholder is ever searched or replaced again. */
function replaceFound(text: string, [find, ...others]: readonly Finder[], getPlaceholder: GetPlaceholder): string {
  if (!find || !text) return text;
  let [masked, end] = ['', 0];
  for (const { start, length, name } of find(text)) {
    if (start < end) continue;
    masked += replaceFound(text.slice(end, start), others, getPlaceholder);
    end = start + length;
    masked += name ? getPlaceholder(name) : text.slice(start, end);
  }
  return masked + replaceFound(text.slice(end), others, getPlaceholder);
}

/** Learns the names in `sources`, among which must be all that is to be masked. */
export function createMasker(sources: readonly unknown[]): Masker {
  const learned = learnNames(sources);
  const finders = createFinders(learned);
  const getPlaceholder = createPlaceholders();
  const maskText = memoize((text: string) => replaceFound(dropTruncatedWords(text), finders, getPlaceholder));

  function maskField(text: string, role: Role): string {
    if (role === 'fixed') return text;
    // These IDs are hashes of names, against which a guessed name could be checked.
    if (role === 'finding' || role === 'incident') return getPlaceholder({ kind: role, original: text });
    const name = text.toLowerCase();
    const mayBeUser = role === 'user' || role === 'actor' || (role === 'writer' && !learned.managers.has(name));
    if (mayBeUser && learned.users.has(name))
      return getPlaceholder(learned.names.get(name) ?? { kind: 'user', original: name });
    return maskText(text);
  }
  return (value, roles) => mapStrings(value, maskField, roles);
}

/** `related` is further data to learn names from. */
export const mask = <T>(value: T, related: readonly unknown[] = []): T => createMasker([value, ...related])(value);
