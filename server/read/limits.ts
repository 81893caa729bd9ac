import { UserError } from '../../shared/errors';

const MIB = 2 ** 20;

/** Each is well above real use: see docs/formats.md. */
export const LIMITS = {
  lineLength: 64 * MIB,
  /** One JSON or YAML document, or one item of a list. */
  documentSize: 64 * MIB,
  nesting: 100,
  /** Values that one document's YAML aliases may expand to. */
  aliasValues: 1_000_000,
  archiveDepth: 6,
  expansionRatio: 500,
  /** Small files may expand by any ratio up to this size. */
  expansionFloor: 128 * MIB,
};

export const mebibytes = (bytes: number): string => `${bytes / MIB} MiB`;

/** Unlike a bad line, it ends the whole import. */
export class LimitError extends UserError {
  constructor(where: string, cause: string) {
    super(`${where}: ${cause}. Nothing was imported.`, 413);
  }
}
