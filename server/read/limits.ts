import { UserError } from '../../shared/lib/errors';

const MIB = 2 ** 20;

/** Each is well above real use: see docs/formats.md. */
export const LIMITS = {
  lineLength: 64 * MIB,
  /** One JSON document or table. Each item of a list counts as a document. */
  documentSize: 64 * MIB,
  /** Values in it: parsed, the smallest takes twenty times its text. */
  documentValues: 4_000_000,
  /** One YAML document or description. The API server holds no object over 3 MiB. */
  yamlSize: 8 * MIB,
  /** Values in one saved object, each of which is compared with those of its other copies. */
  objectValues: 300_000,
  /** How much of one log record is searched. */
  messageLength: MIB,
  /** Of one operator at one time. */
  conditions: 200,
  nesting: 100,
  /** Values that one document's YAML aliases may expand to. */
  aliasValues: 1_000_000,
  /** Each archive, compression and encoding is a layer. */
  archiveDepth: 10,
  expansionRatio: 500,
  /** Small files may expand by any ratio up to this size. */
  expansionFloor: 64 * MIB,
};

export const mebibytes = (bytes: number): string => `${bytes / MIB} MiB`;

/** Unlike a bad line, it ends the whole import. */
export class LimitError extends UserError {
  constructor(where: string, cause: string) {
    super(`${where}: ${cause}. Nothing was imported.`, 413);
  }
}
