// What a rule is, and the helpers that rules share.
import { uniq } from 'es-toolkit';
import type { createFieldLookup } from '../../shared/domain/body-shapes';
import type { Episode } from '../../shared/domain/episodes';
import type { Evidence } from '../../shared/domain/evidence';
import type { NoteFact, WithSource, Write } from '../../shared/domain/facts';
import type { ClusterModel, ConditionInterval, Operator } from '../../shared/domain/model';
import { parseObjectKey, subjectName } from '../../shared/domain/object-keys';
import type { Finding } from '../../shared/domain/report';
import { truncate } from '../../shared/format/words';
import { groupBy } from '../../shared/lib/lists';
import { totalDuration } from '../../shared/lib/spans';
import { MINUTE, SECOND } from '../../shared/lib/time';

export type Limits = Finding['rule']['thresholds'];

export interface Naming {
  subject(object: string): string;
  /** The operator that the object is or belongs to. */
  operator(object: string): string | null;
}

export interface Context extends ClusterModel, Naming {
  /** The data's last observation, never the wall clock. */
  now: number | null;
  /** Up to here the install was running, and trouble is expected. Infinity while it is young; 0 if nothing dates it. */
  settledAt: number;
  /** The update that is running, if any. */
  update: { target: string; from: number | null; age: number | null } | null;
}

/** A finding as a rule gives it. `to` is null where the data has no clock. */
export interface Draft extends Pick<Finding, 'summary' | 'nextStep'> {
  /** By default, any of the rule's signal would show the fault again. */
  needs?: Finding['needs'];
  object: string;
  severity?: Finding['severity'];
  confidence?: Finding['confidence'];
  actors?: string[];
  from: number | null;
  to: number | null;
  count?: number;
  reasons?: string[];
  flips?: Episode['flips'];
  proofs: Evidence[];
}

export type Namer = ReturnType<typeof createFieldLookup>;

export interface Rule<L extends Limits = Limits> {
  kind: string;
  explanation: string;
  /** What it mainly reads. Without that, a gate reports it as skipped. */
  signal: Finding['needs']['signal'];
  limits: L;
  /** Finds patterns in one object's writes, oldest first. The result is stored, so judging never rereads writes. */
  scan?(writes: readonly Write[], limits: L, namer: Namer): Omit<Episode, 'kind' | 'object'>[];
  judge(context: Context, limits: L): Draft[];
}

/** Only infers the type of the limits. */
export const rule = <L extends Limits>(definition: Rule<L>): Rule<L> => definition;

export const minutesFor = (
  name: string,
  limits: { minutes: number; minutesByOperator: Record<string, number> },
): number =>
  (Object.hasOwn(limits.minutesByOperator, name) ? (limits.minutesByOperator[name] ?? 0) : limits.minutes) * MINUTE;

/** The indexes of the times, which are sorted, that lie in some stretch of `window` holding `least` of them. */
export function crowded(times: readonly number[], least: number, window: number): number[] {
  const indexes: number[] = [];
  for (let first = 0; first + least <= times.length; first++) {
    if ((times[first + least - 1] ?? Infinity) - (times[first] ?? 0) > window) continue;
    for (let index = Math.max(first, (indexes.at(-1) ?? -1) + 1); index < first + least; index++) indexes.push(index);
  }
  return indexes;
}

/** Judges what came after the install; only if that shows nothing, all of it, which then counts as `info`. */
export function preferSettled<T>(
  context: Context,
  items: readonly T[],
  timeOf: (item: T) => number | null,
  judge: (some: readonly T[]) => Draft | null,
): Draft[] {
  const settled = items.filter((item) => (timeOf(item) ?? Number.MAX_VALUE) > context.settledAt);
  const draft = judge(settled);
  if (draft || settled.length === items.length) return draft ? [draft] : [];
  const early = judge(items);
  return early ? [{ ...early, severity: 'info', summary: `${early.summary} ${DURING_INSTALL}` }] : [];
}

/** One rule's episodes, by object. */
export const episodesOf = ({ episodes }: Context, kind: string): Map<string, Episode[]> =>
  groupBy(
    episodes.filter((episode) => episode.kind === kind),
    ({ object }) => object,
  );

export const DURING_INSTALL = 'This was during the install.';

export const runProof = (operator: Operator, type: string, run: ConditionInterval): Evidence => ({
  at: run.from,
  path: run.path,
  line: run.line,
  auditId: run.auditId,
  text: `${subjectName(operator.object)} ${type}=${run.status}${run.reason && ` (${run.reason})`}${run.message && `: ${truncate(run.message, 2000)}`}`,
});

export function writeProof(write: Write): Evidence {
  const { at, path, line, verb, user, manager, subresource, code, sentVersion, resultVersion } = write;
  const parts = [
    `${verb} ${subjectName(write.object)}${subresource && `/${subresource}`} by ${user || manager}`,
    user && manager && `manager ${manager}`,
    code && `HTTP ${code}`,
    sentVersion && `sent resourceVersion ${sentVersion}`,
    resultVersion && `got ${resultVersion}`,
  ];
  return { at, path, line, text: parts.filter(Boolean).join(', '), auditId: write.auditId || undefined };
}

/** The records of the first beats, and then of one beat every two minutes. */
export function sampleProofs(beats: readonly (readonly Write[])[]): Evidence[] {
  let last = 0;
  return beats.flatMap((writes, index) => {
    const at = writes[0]?.at ?? 0;
    if (index >= 12 && at - last < 2 * MINUTE && index < beats.length - 1) return [];
    last = at;
    return writes.slice(0, 6).map(writeProof);
  });
}

export const noteProof = ({ at, path, line, message }: WithSource<NoteFact>): Evidence => ({
  at,
  path,
  line,
  text: message,
});

/** The episode of one writer's writes, each a beat. */
export const soloEpisode = (writes: readonly Write[], form = ''): Omit<Episode, 'kind' | 'object'> => ({
  form,
  writers: writes.slice(0, 1).map(({ user, manager }) => ({ user, manager })),
  times: writes.map(({ at }) => at),
  durations: [],
  flips: [],
  evidence: sampleProofs(writes.map((write) => [write])),
});

export const reasonsOf = (runs: readonly ConditionInterval[]): string[] =>
  uniq(runs.map(({ reason }) => reason).filter(Boolean));

const firstLine = (message: string): string => (message.slice(0, 500).split('\n', 1)[0] ?? '').replace(/[\s.;]+$/, '');

/** ` (Reason)`, or the start of the message where there is no reason. */
export function because(run: ConditionInterval): string {
  const cause = run.reason || firstLine(run.message);
  return cause ? ` (${truncate(cause, 110)})` : '';
}

/** The ClusterVersion's reasons are general; its messages name the operators at fault. */
export const saying = (run: ConditionInterval): string =>
  run.reason && firstLine(run.message) ? `${because(run)}: ${truncate(firstLine(run.message), 160)}` : because(run);

/** To trust that something which came `times` times is gone, other data must watch about as long as it took to come. */
export const needsToWatch = (context: Context, times: number): Finding['needs'] => ({
  signal: 'conditions',
  seconds: Math.max(60, Math.round((0.9 * totalDuration(context.coverage.conditions)) / times / SECOND)),
});

/** Names come from the input, and people paste these commands into a shell. */
export const quoted = (word: string): string =>
  /^[\w.:/@=][\w.:/@=-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

export function getCommand(object: string, options = '-o yaml'): string {
  const { resource, namespace, name } = parseObjectKey(object);
  return `oc get ${quoted(resource)} ${quoted(name)}${namespace && ` -n ${quoted(namespace)}`} ${options}`;
}

export const inspectCommand = ({ name }: Operator): string => `oc adm inspect ${quoted(`clusteroperator/${name}`)}`;
