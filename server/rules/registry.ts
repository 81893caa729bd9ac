// The list of rules, and what is done alike for all of them. A new rule is one file and one line here.
import type { CandidateFilter } from '../../shared/domain/candidate-filter';
import type { Episode } from '../../shared/domain/episodes';
import type { Evidence } from '../../shared/domain/evidence';
import type { Write } from '../../shared/domain/facts';
import { intervalDuration, latestInterval, type ClusterModel } from '../../shared/domain/model';
import type { Finding } from '../../shared/domain/report';
import { shortHash } from '../../shared/lib/hash';
import { compareText, groupBy } from '../../shared/lib/lists';
import { MINUTE, toRfc3339OrNull } from '../../shared/lib/time';
import { duplicateOwner } from './objects/duplicate-owner';
import { repeatingEvent } from './objects/repeating-event';
import { staleOwner } from './objects/stale-owner';
import { csvFailed } from './olm/csv-failed';
import { installLoop } from './olm/install-loop';
import { ownerConflict } from './olm/owner-conflict';
import { clusterFailing } from './operators/cluster-failing';
import { conditionHygiene } from './operators/condition-hygiene';
import { degraded } from './operators/degraded';
import { flapping } from './operators/flapping';
import { stuckCondition } from './operators/stuck-condition';
import { stuckProgressing } from './operators/stuck-progressing';
import { unavailable } from './operators/unavailable';
import { upgradeBlocked } from './operators/upgrade-blocked';
import { versionLagging } from './operators/version-lagging';
import { versionMissing } from './operators/version-missing';
import { DURING_INSTALL, type Context, type Draft, type Limits, type Namer, type Naming, type Rule } from './rule';
import { conflictStorm } from './writes/conflict-storm';
import { hotLoop } from './writes/hot-loop';
import { writeFight } from './writes/write-fight';

export const RULES: readonly Rule[] = [
  unavailable,
  degraded,
  flapping,
  stuckProgressing,
  versionMissing,
  versionLagging,
  upgradeBlocked,
  clusterFailing,
  writeFight,
  hotLoop,
  conflictStorm,
  ownerConflict,
  duplicateOwner,
  installLoop,
  csvFailed,
  staleOwner,
  stuckCondition,
  conditionHygiene,
  repeatingEvent,
];

/** Raise it when a rule changes what it finds: stored results are then made again. */
export const RULES_VERSION = 2;

/** By rule, and under `install` for all of them. */
export type Thresholds = Record<string, Limits>;

export const DEFAULT_THRESHOLDS: Thresholds = {
  ...Object.fromEntries(RULES.map(({ kind, limits }) => [kind, limits])),
  install: { graceMinutes: 40 },
};

const MOST_EVIDENCE = 40;
const SEVERITIES = ['critical', 'warning', 'info'];

export function scanWrites(object: string, writes: readonly Write[], thresholds: Thresholds, namer: Namer): Episode[] {
  // A node has heartbeats among its other writes.
  const judged = writes.filter(({ heartbeat }) => !heartbeat);
  return RULES.flatMap(
    (each) =>
      each
        .scan?.(judged, thresholds[each.kind] ?? each.limits, namer)
        .map((found) => ({ ...found, kind: each.kind, object })) ?? [],
  );
}

/** The fewest repeats and conflicts that could lead to a finding; the store passes over objects with fewer. */
export function candidateFilters({
  'hot-loop': loop = {},
  'conflict-storm': storm = {},
}: Thresholds): CandidateFilter[] {
  const repeats = Math.min(Number(loop.writes), Number(loop.slowWrites));
  const updates = { verbs: ['update', 'patch'], codes: { min: 0, max: 299 } };
  return [
    { ...updates, subresources: ['', 'scale'], minWrites: 4, severalWriters: true },
    { ...updates, subresources: ['status'], minWrites: 4, severalWriters: true },
    { codes: { min: 409, max: 409 }, minWrites: Number(storm.conflicts) },
    { withBody: true, minWrites: repeats },
    { ...updates, minWrites: repeats, minRepeatedVersions: repeats - 1 },
  ];
}

function contextOf(model: ClusterModel, grace: number, naming: Naming): Context {
  const now = model.range?.to ?? null;
  const history = model.clusterVersion?.history ?? [];
  const [newest, install] = [history[0], history.at(-1)];
  const progressing = latestInterval(model.clusterVersion, 'Progressing');
  const running = newest !== undefined && !newest.completed && newest.to === null;
  const age =
    newest?.from != null && now !== null
      ? now - newest.from
      : progressing?.status === 'True'
        ? intervalDuration(progressing)
        : null;
  const installing = running && history.length === 1;
  // An old entry that was never completed may hide weeks of trouble; only the grace is excused.
  const installEnd =
    install?.from == null
      ? 0
      : install.completed && install.to !== null
        ? install.to
        : Math.min(install.to ?? Infinity, install.from + grace);
  return {
    ...model,
    ...naming,
    now,
    settledAt: installing && age !== null && age <= grace ? Infinity : installEnd,
    update:
      running && !installing ? { target: newest.version, from: newest.from ?? progressing?.from ?? null, age } : null,
  };
}

function settle(draft: Draft, { settledAt, now }: Context): Draft {
  // The end of the install is often the newest time in saved objects. What they still show has outlasted it.
  const early = (draft.to === null || draft.to === now ? Number.MAX_VALUE : draft.to) <= settledAt;
  return early && draft.severity !== 'info'
    ? { ...draft, severity: 'info', summary: `${draft.summary} ${DURING_INSTALL}` }
    : draft;
}

export type { Naming };

/** The first records and the last. */
function evidenceOf(proofs: readonly Evidence[]): Finding['evidence'] {
  const sorted = proofs.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0));
  const kept = sorted.length > MOST_EVIDENCE ? [...sorted.slice(0, MOST_EVIDENCE - 10), ...sorted.slice(-10)] : sorted;
  return kept.map(({ path, line, at, text, auditId }) => ({ path, line, at: toRfc3339OrNull(at), text, auditId }));
}

function findingOf(draft: Draft & Pick<Finding, 'kind' | 'rule' | 'needs'>, naming: Naming): Finding {
  const { kind, object, actors = [], summary, nextStep, rule, needs } = draft;
  const subject = naming.subject(object);
  return {
    id: `${kind}-${shortHash([subject, ...actors.toSorted()].join(' '), 8)}`,
    kind,
    severity: draft.severity ?? 'warning',
    confidence: draft.confidence ?? 'proven',
    subject,
    object,
    operator: naming.operator(object),
    actors,
    from: toRfc3339OrNull(draft.from),
    to: toRfc3339OrNull(draft.to),
    count: draft.count ?? 1,
    reasons: draft.reasons ?? [],
    summary,
    nextStep,
    flips: draft.flips ?? [],
    rule,
    needs,
    known: null,
    evidence: evidenceOf(draft.proofs),
  };
}

/** By severity, then by who failed first. */
export function judge(model: ClusterModel, thresholds: Thresholds, naming: Naming): Finding[] {
  const context = contextOf(model, Number(thresholds.install?.graceMinutes) * MINUTE, naming);
  const drafts = RULES.flatMap((each) => {
    const limits = thresholds[each.kind] ?? each.limits;
    return each.judge(context, limits).map((draft) => ({
      kind: each.kind,
      rule: { explanation: each.explanation, thresholds: limits },
      needs: { signal: each.signal, seconds: 0 },
      ...settle(draft, context),
    }));
  });
  const rank = ({ severity = 'warning' }: Draft): number => SEVERITIES.indexOf(severity);
  const findings = drafts
    .toSorted(
      (a, b) =>
        rank(a) - rank(b) ||
        (a.from ?? Number.MAX_VALUE) - (b.from ?? Number.MAX_VALUE) ||
        compareText(a.object, b.object),
    )
    .map((draft) => findingOf(draft, naming));
  // Two managers behind one user can give one id twice; the worse finding speaks for both.
  return [...groupBy(findings, ({ id }) => id).values()].flatMap((same) => same.slice(0, 1));
}
