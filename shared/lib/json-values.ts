// Reads values from parsed JSON and YAML leniently: a value of the wrong type is read as empty.
import type { ConditionStatus } from '../domain/facts';

export type JsonObject = Record<string, unknown>;

const EMPTY: JsonObject = Object.freeze({});
/** This bounds the memory that parsing takes. No real record comes near it. */
const MAX_JSON_LENGTH = 8 * 2 ** 20;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : EMPTY);

export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const asObjects = (value: unknown): JsonObject[] => asArray(value).filter(isObject);

/** JSON allows half a surrogate pair. It is replaced, because the store accepts only valid UTF-8. */
export function asString(value: unknown): string {
  if (typeof value === 'string') return value.toWellFormed();
  return typeof value === 'number' ? String(value) : '';
}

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

/** Parses JSON that is embedded in a record. Returns undefined if it is invalid or too long. */
export function tryParseJson(text: string): unknown {
  try {
    return text.length > MAX_JSON_LENGTH ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}
