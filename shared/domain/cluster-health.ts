// How the list of clusters rates a cluster, now and over time. It is apart from the schema, so that the pages can load it.
import { SECOND } from '../lib/time';

/** Worst first. `unknown` means that nothing was found, but in too little data to call the cluster healthy. */
export const HEALTH_LEVELS = ['critical', 'warning', 'unknown', 'clear'] as const;
export type HealthLevel = (typeof HEALTH_LEVELS)[number];

/** A health strip divides a cluster's time into equal slots, and has one of these letters for each. */
export const SLOT_LETTERS = {
  critical: 'c',
  warning: 'w',
  known: 'k',
  progressing: 'p',
  fine: 'o',
  unseen: '-',
} as const;
export type SlotState = keyof typeof SLOT_LETTERS;
export const SLOT_COUNT = 40;

/** A live cluster is stale after this. An audit webhook sends at least every 30 seconds, so it is three missed batches. */
export const STALE_AFTER = 90 * SECOND;
