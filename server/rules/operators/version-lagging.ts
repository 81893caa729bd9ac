import { maxBy } from 'es-toolkit';
import { intervalDuration, latestInterval, type Operator } from '../../../shared/domain/model';
import { formatDuration } from '../../../shared/format/times';
import { groupBy } from '../../../shared/lib/lists';
import { enclosingSpan } from '../../../shared/lib/spans';
import { HOUR } from '../../../shared/lib/time';
import { inspectCommand, minutesFor, rule, type Context, type Draft } from '../rule';

const versionOf = (operator: Operator): string | null => operator.versions.at(-1)?.version ?? null;

/** A pre-release such as 4.15.0-ec.2 comes before 4.15.0. */
function isOlder(a: string, b: string): boolean {
  const padded = (version: string): string =>
    (version.includes('-') ? version : `${version}~`).replace(/\d+/g, (digits) => digits.padStart(12, '0'));
  return padded(a) < padded(b);
}

/** When the last of these operators arrived at its version, or at the latest did. An update that moves has a recent one. */
function lastArrival(done: readonly Operator[]): number | undefined {
  const arrivals = done.map((operator) =>
    operator.versions.length > 1 ? operator.versions.at(-1)?.from : latestInterval(operator, 'Progressing')?.from,
  );
  return enclosingSpan(arrivals)?.to;
}

interface Wait {
  time: number;
  why: string;
  likely?: boolean;
}

function waitOf(
  context: Context,
  operator: Operator,
  target: string,
  arrival: number | undefined,
  updateHours: number,
): Wait | null {
  const { clusterVersion: release, update, now } = context;
  const since = (at: number | null | undefined): number | null => (at == null || now === null ? null : now - at);
  const stalled = since(arrival);
  if (!update) {
    const steady = latestInterval(release, 'Progressing');
    const time = since(release?.history[0]?.to) ?? (steady?.status === 'False' ? intervalDuration(steady) : null);
    if (time !== null) return { time, why: `the cluster completed ${target}` };
    return stalled === null ? null : { time: stalled, why: `most operators reached ${target}`, likely: true };
  }
  const progressing = latestInterval(operator, 'Progressing');
  const began = progressing?.status === 'True' && operator.hasFullStatus ? since(progressing.from) : null;
  // One that was Progressing before the update is busy with something else.
  if (began !== null && update.age !== null && began <= update.age)
    return { time: began, why: `it began its turn in the update to ${target}` };
  const words = ['Progressing', 'Failing'].flatMap(
    (type) => latestInterval(release, type)?.message.split(/[^\w-]+/) ?? [],
  );
  if (stalled !== null && update.age !== null && words.includes(operator.name)) {
    return {
      time: Math.min(stalled, update.age),
      why: `the update to ${target}, which waits on it, last moved`,
      likely: true,
    };
  }
  const onlyAgeKnown = !operator.hasFullStatus && update.age !== null && update.age > updateHours * HOUR;
  return onlyAgeKnown ? { time: update.age ?? 0, why: `the update to ${target} began`, likely: true } : null;
}

export const versionLagging = rule({
  kind: 'version-lagging',
  explanation:
    'The operator is still at an old version although its turn has come. Operators that wait their turn in a moving update are fine.',
  signal: 'versions',
  limits: { minutes: 30, minutesByOperator: { 'machine-config': 90 }, updateHours: 3 },
  judge(context, limits) {
    const versioned = context.operators.filter(versionOf);
    const largest = maxBy([...groupBy(versioned, versionOf)], ([, some]) => some.length);
    const declared = context.clusterVersion?.versions.at(-1)?.version;
    const target = declared ?? (largest && largest[1].length > versioned.length / 2 ? largest[0] : null);
    if (!target) return [];
    const arrival = lastArrival(versioned.filter((operator) => versionOf(operator) === target));
    // An add-on may have a version scheme of its own; it is not behind.
    const sameLine = (version: string): boolean =>
      version.split('.')[0] === target.split('.')[0] ||
      Boolean(context.clusterVersion?.history.some((update) => update.version === version));
    return versioned.flatMap((operator): Draft[] => {
      const run = operator.versions.at(-1);
      if (
        !run?.version ||
        run.version === target ||
        !sameLine(run.version) ||
        !(context.update || isOlder(run.version, target))
      )
        return [];
      const wait = waitOf(context, operator, target, arrival, limits.updateHours);
      if (!wait || wait.time <= minutesFor(operator.name, limits)) return [];
      return [
        {
          object: operator.object,
          confidence: wait.likely ? 'likely' : 'proven',
          from: context.now === null || run.to === null ? null : context.now - wait.time,
          to: run.to,
          summary: `${operator.name} is still at ${run.version}, ${formatDuration(wait.time)} after ${wait.why}.`,
          nextStep: `See what holds it back: ${inspectCommand(operator)}`,
          proofs: [
            {
              at: run.from,
              path: run.path,
              line: run.line,
              text: `clusteroperator/${operator.name} has version ${run.version}`,
            },
          ],
        },
      ];
    });
  },
});
