// What makes a finding's object the same in different CI runs.
import { objectKey, parseObjectKey, withoutCsvVersion } from './object-keys';
import { NODES } from './subject-kinds';

/** Stands for whichever node has the finding. As a subject it is `nodes/*`, the pattern that matches them all. */
export const ANY_NODE = objectKey(NODES, '', '*');

/** Each run has nodes of other names, and each release has CSVs of other versions. */
export const toFleetObject = (object: string): string =>
  parseObjectKey(object).resource === NODES ? ANY_NODE : withoutCsvVersion(object);
