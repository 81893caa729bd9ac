// Works out when the objects of one capture were saved. An object's JSON or YAML does not say.
import { sortBy } from 'es-toolkit';
import { findGatherFolder } from '../../../shared/domain/capture';
import type { CapturedFact } from '../../../shared/domain/model';
import { formatTime } from '../../../shared/format/times';
import { formatList } from '../../../shared/format/values';
import { groupBy } from '../../../shared/lib/lists';
import { DAY, enclosingSpan, type Span } from '../../../shared/lib/time';
import { isUndatedObject } from '../observations';

/** A file whose newest time is more than this before that of the others may not have been saved with them. */
const MAX_SAVE_SPREAD = DAY;

/** Each span begins at the earliest time at which the file can have been saved, or at 0, and ends at the assumed time. */
export type SaveTimes = Map<string, Span>;

type SavedFile = { path: string; newest: number };
/** Files that were saved together, with the newest time in any of them. */
type SavedTogether = { paths: string[]; newest: number };

function listSavedFiles(facts: readonly CapturedFact[]): SavedFile[] {
  const objects = facts.filter((fact) => fact.kind === 'snapshot').filter(isUndatedObject);
  return [...groupBy(objects, ({ path }) => path)].map(([path, own]) => ({
    path,
    newest: enclosingSpan(own.map(({ latest }) => latest))?.to ?? 0,
  }));
}

/** The newest group comes first. It also takes the files that have no time at all. */
function groupByAge(files: readonly SavedFile[]): SavedTogether[] {
  const byFolder = groupBy(files, ({ path }) => findGatherFolder(path) ?? `file ${path}`);
  const folders = [...byFolder.values()].map((own) => ({
    paths: own.map(({ path }) => path),
    newest: enclosingSpan(own.map(({ newest }) => newest))?.to ?? 0,
  }));
  const groups: SavedTogether[] = [];
  for (const folder of sortBy(folders, [({ newest }) => -newest])) {
    const group = folder.newest === 0 ? groups[0] : groups.at(-1);
    if (group && (folder.newest === 0 || group.newest - folder.newest <= MAX_SAVE_SPREAD))
      group.paths = group.paths.concat(folder.paths);
    else groups.push(folder);
  }
  return groups;
}

/** `known` is the time that the capture states or that a user gave it. `lastRecord` is that of its last dated record. */
export function findSaveTimes(
  facts: readonly CapturedFact[],
  known: Span | null,
  lastRecord: number | null,
  assumptions: Set<string>,
): SaveTimes {
  const files = listSavedFiles(facts);
  const newestOfAll = enclosingSpan(files.map(({ newest }) => newest))?.to ?? 0;
  if (known) {
    const saved = { from: known.from, to: Math.max(known.to, newestOfAll) };
    return new Map(facts.map(({ path }) => [path, saved]));
  }
  const saveTimes: SaveTimes = new Map();
  for (const [index, { paths, newest }] of (newestOfAll > 0 ? groupByAge(files) : []).entries()) {
    const hasRecordsBeside = lastRecord !== null && lastRecord > newest && lastRecord - newest < MAX_SAVE_SPREAD;
    const savedAt = hasRecordsBeside ? lastRecord : newest;
    for (const path of paths) saveTimes.set(path, { from: 0, to: savedAt });
    assumptions.add(
      index === 0
        ? `Saved objects carry no capture time. They are read as of ${formatTime(savedAt)}, the last time in the data around them, so durations are lower bounds.`
        : `The newest time in ${formatList(paths.toSorted())} is over a day before that of the other files, so those objects are read as of ${formatTime(savedAt)}. If all were saved together, give their time with --captured-at, or correct the capture's time.`,
    );
  }
  return saveTimes;
}
