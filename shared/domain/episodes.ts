import type { Evidence } from './evidence';
import type { Writer } from './writers';

/**
 * A repeating pattern that a rule found in one object's writes, such as the rounds of a fight. It is far smaller than
 * the writes, so it is cached, and it can be cut to any window.
 */
export interface Episode<Detail = unknown> {
  ruleKind: string;
  object: string;
  writers: Writer[];
  /** When each repetition began, oldest first. */
  times: number[];
  /** How long each repetition lasted. Empty where a repetition is a single write. */
  durations: number[];
  /** The writes of the first repetitions, and a sample of the later ones. */
  evidence: Evidence[];
  /** Whatever else the rule needs to know. Only that rule reads it, and it must be plain JSON. */
  detail: Detail;
}
