// The share of CI runs that show something on each day, and the days on which that share changed.
import { compact, maxBy, sumBy, uniqBy } from 'es-toolkit';
import type { DailyRate, DayCount, RateShift } from '../../../shared/api/fleet-responses';
import type { Labels } from '../../../shared/domain/report';
import { compareText, groupBy } from '../../../shared/lib/lists';
import { SIGNIFICANCE_LEVEL, findBestCuts, fisherExactGreater, toProportion, type Counts } from '../statistics';

/** A run belongs to the day in UTC on which it ended. */
type DatedRun = { range: { to: string | null }; version?: string | null; labels?: Labels };
/** The result of one run that could have shown it. */
type Outcome = { day: string; showed: boolean; version?: string; job?: string };
type StopTest = { sinceLastSeen: DailyRate['sinceLastSeen']; stop: RateShift | null };

/** At a rate that needs more runs than this to show its end, no figure is given. */
const MAX_NEEDED_RUNS = 100_000;

const addCounts = (days: readonly Counts[]): Counts => ({
  hits: sumBy(days, ({ hits }) => hits),
  runs: sumBy(days, ({ runs }) => runs),
});

const countOutcomes = (outcomes: readonly Outcome[]): Counts => ({
  hits: outcomes.filter(({ showed }) => showed).length,
  runs: outcomes.length,
});

function describeShift(day: string, before: Counts, after: Counts, p: number): RateShift {
  const decline = after.hits === 0 ? 'stopped' : 'fell';
  const direction = after.hits / after.runs > before.hits / before.runs ? 'rose' : decline;
  return { day, direction, before: toProportion(before), after: toProportion(after), p };
}

/**
 * Some day always looks like a change by chance. So each p-value is multiplied by the number of days and directions that
 * were tried (Bonferroni), and the weakest cut is dropped until every one that is left is significant.
 */
function findShifts(days: readonly DayCount[]): RateShift[] {
  const triedCount = 2 * (days.length - 1);
  let cuts = findBestCuts(days, Math.log(triedCount));
  for (;;) {
    const shifts = cuts.map((cut, index, all) => {
      const before = addCounts(days.slice(all[index - 1] ?? 0, cut));
      const after = addCounts(days.slice(cut, all[index + 1]));
      const p = Math.min(
        fisherExactGreater(after.hits, after.runs, before.hits, before.runs),
        fisherExactGreater(before.hits, before.runs, after.hits, after.runs),
      );
      return describeShift(days[cut]?.day ?? '', before, after, Math.min(1, p * triedCount));
    });
    const weakest = maxBy(shifts, ({ p }) => p);
    if (!weakest || weakest.p < SIGNIFICANCE_LEVEL) return shifts;
    cuts = cuts.toSpliced(shifts.indexOf(weakest), 1);
  }
}

/**
 * Tests whether it has stopped: had its last rate held, how likely is it that the latest runs would all be clean? The
 * test is on the number of those runs, so no day is searched for. The first run that showed it only starts the count.
 */
function testStop(outcomes: readonly Outcome[], shifts: readonly RateShift[]): StopTest {
  const lastIndex = outcomes.findLastIndex(({ showed }) => showed);
  const last = outcomes[lastIndex];
  if (!last) return { sinceLastSeen: null, stop: null };
  const periodStart = shifts.findLast(({ day }) => day <= last.day)?.day ?? '';
  const firstIndex = outcomes.findIndex(({ day, showed }) => showed && day >= periodStart);
  const recurrences = countOutcomes(outcomes.slice(firstIndex + 1, lastIndex + 1));
  const findChance = (cleanRuns: number): number =>
    fisherExactGreater(recurrences.hits, recurrences.runs, 0, cleanRuns);
  let neededRuns = 1;
  while (neededRuns <= MAX_NEEDED_RUNS && findChance(neededRuns) >= SIGNIFICANCE_LEVEL) neededRuns += 1;

  const cleanRuns = outcomes.length - 1 - lastIndex;
  // A few clean runs on the day of the last one that showed it are no end.
  const stopDay = outcomes.find(({ day }) => day > last.day)?.day;
  const stopped = stopDay !== undefined && cleanRuns >= neededRuns;
  const sinceLastSeen = { cleanRuns, neededRuns: neededRuns > MAX_NEEDED_RUNS ? null : neededRuns, stopped };
  if (!stopped) return { sinceLastSeen, stop: null };
  const before = countOutcomes(outcomes.filter(({ day }) => day >= periodStart && day < stopDay));
  const after = countOutcomes(outcomes.filter(({ day }) => day >= stopDay));
  return { sinceLastSeen, stop: describeShift(stopDay, before, after, findChance(cleanRuns)) };
}

/** A fault also seems to stop when the jobs that showed it no longer run, so those must pass the test by themselves. */
function testStopInAffectedJobs(outcomes: readonly Outcome[], shifts: readonly RateShift[]): StopTest {
  const ofAllJobs = testStop(outcomes, shifts);
  if (!ofAllJobs.stop) return ofAllJobs;
  const affectedJobs = new Set(outcomes.filter(({ showed }) => showed).map(({ job }) => job));
  const ownOutcomes = outcomes.filter(({ job }) => affectedJobs.has(job));
  const { sinceLastSeen, stop } = testStop(ownOutcomes, shifts);
  return stop || !sinceLastSeen ? ofAllJobs : { sinceLastSeen: { ...sinceLastSeen, onlyAffectedJobs: true }, stop };
}

/** Only `runs` are counted, and they are oldest first. A run that showed it could have, whatever `couldShow` says. */
export function measureDailyRate<Run extends DatedRun>(
  runs: readonly Run[],
  { showed, couldShow }: { showed: ReadonlySet<Run>; couldShow: ReadonlySet<Run> },
): DailyRate {
  const counted = runs.filter((run) => showed.has(run) || couldShow.has(run));
  const outcomes = counted.flatMap((run): Outcome | [] => {
    const day = run.range.to?.slice(0, 'YYYY-MM-DD'.length);
    return day ? { day, showed: showed.has(run), version: run.version ?? undefined, job: run.labels?.job } : [];
  });
  const days = [...groupBy(outcomes, ({ day }) => day)]
    .map(([day, group]) => ({ day, ...countOutcomes(group) }))
    .toSorted((a, b) => compareText(a.day, b.day));
  const lastSeenDay = days.findLast(({ hits }) => hits > 0)?.day ?? '';
  // Whether it has stopped for good has a test of its own.
  const shifts = findShifts(days).filter(({ day }) => day <= lastSeenDay);
  const { sinceLastSeen, stop } = testStopInAffectedJobs(outcomes, shifts);
  const undatedRuns = counted.length - outcomes.length;
  const firstOfEachVersion = uniqBy(outcomes, ({ version }) => version);
  const addVersion = (shift: RateShift): RateShift => ({
    ...shift,
    version: firstOfEachVersion.find(({ day, version }) => version && day === shift.day)?.version,
  });
  return { days, shifts: compact([...shifts, stop]).map(addVersion), sinceLastSeen, undatedRuns };
}
