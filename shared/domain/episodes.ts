import type { Evidence } from './evidence';
import type { Writer } from './writers';

/** A pattern in one object's writes, small enough to keep and to cut to any window. */
export interface Episode {
  kind: string;
  /** Which form of the pattern; the rule gives these their meaning. */
  form: string;
  object: string;
  writers: Writer[];
  /** When each round, no-op or conflict began. */
  times: number[];
  /** Fights: how long each round's answer took. */
  durations: number[];
  /** Fights: each field that flips, with the value that each writer gives it. */
  flips: { field: string; values: string[] }[];
  /** The first records, and then a sample. */
  evidence: Evidence[];
}
