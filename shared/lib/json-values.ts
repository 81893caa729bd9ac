// Lenient access to parsed JSON and YAML: a field of the wrong type reads as empty.
import type { ConditionStatus } from '../domain/facts';

export type JsonObject = Record<string, unknown>;

const EMPTY: JsonObject = Object.freeze({});

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : EMPTY);

export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const asObjects = (value: unknown): JsonObject[] => asArray(value).filter(isObject);

/** Half a surrogate pair, which JSON allows, is replaced: the store takes only UTF-8. */
export const asString = (value: unknown): string =>
  typeof value === 'string' ? value.toWellFormed() : typeof value === 'number' ? String(value) : '';

export function asNumber(value: unknown): number | undefined {
  const number = typeof value === 'string' && value !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

/** Hand-written YAML leaves True unquoted, which makes it a boolean. */
export function asConditionStatus(value: unknown): ConditionStatus | undefined {
  if (value === true || value === 'True') return 'True';
  if (value === false || value === 'False') return 'False';
  return value === 'Unknown' ? value : undefined;
}

/** For JSON inside a record. The bound keeps memory in check; no real record comes near it. */
export function tryParseJson(text: string): unknown {
  if (text.length > 8 * 2 ** 20) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
