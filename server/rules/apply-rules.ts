// Runs every rule on a window's model, and completes their drafts as the findings of a report.
import { compact, pick, uniqBy } from 'es-toolkit';
import type { SourceLocation, StatusFact } from '../../shared/domain/facts';
import { findSubject, type Captured, type ClusterModel, type Evidence } from '../../shared/domain/model';
import { unfoldOldestFirst } from '../../shared/domain/repeated-saves';
import type { Finding, NextStep, Severity } from '../../shared/domain/report';
import { formatNextStep } from '../../shared/format/incident-text';
import { shortHash } from '../../shared/lib/hash';
import { compareText, groupBy } from '../../shared/lib/lists';
import { SECOND, parseTime, toRfc3339OrNull } from '../../shared/lib/time';
import { sortByTime } from './common/bursts';
import { excuseIfDuringInstall, isEndOfData } from './common/install-period';
import { addCaveat } from './common/labelled-facts';
import { limitIfRecovered } from './common/recovered-objects';
import { markIfQuoted } from './common/quoted-findings';
import { resolveNextStep } from './next-steps';
import { RULES, type Thresholds } from './registry';
import type { DraftCondition, DraftFinding, Rule, RuleContext, RuleThresholds } from './rule';

const SEVERITIES_WORST_FIRST = ['critical', 'warning', 'info'];
/** A finding with more evidence than both together keeps this many of its first and of its last records. */
const KEPT_EVIDENCE = { first: 30, last: 10 };

export interface RuleResults {
  /** The worst come first, and among equals those that began first. */
  findings: Finding[];
  /** By finding ID. A finding itself has its next step only as one sentence. */
  nextSteps: Record<string, NextStep>;
}

function selectEvidence(evidence: readonly Evidence[]): Finding['evidence'] {
  const { first, last } = KEPT_EVIDENCE;
  const sorted = sortByTime(evidence);
  const selected = sorted.length > first + last ? [...sorted.slice(0, first), ...sorted.slice(-last)] : sorted;
  return selected.map(({ path, line, at, text, auditId }) => ({ path, line, at: toRfc3339OrNull(at), text, auditId }));
}

/** A pattern that repeats has ended once the data has gone on for as long as it takes to show, and it has not come again. */
function isOngoing(context: RuleContext, { to, needs }: DraftFinding): boolean {
  // Without an audit log, the writes were inferred from a watch.
  const { writes, watch } = context.coverage;
  const recordedUntil = needs?.signal === 'writes' ? (writes.at(-1) ?? watch.at(-1))?.to : context.now;
  return isEndOfData(context, to) || (recordedUntil ?? 0) - (to ?? 0) <= (needs?.seconds ?? 0) * SECOND;
}

/** An interval cites the record that began it, but has the message of its last. This finds one that has that message. */
function locateMessage(context: RuleContext, object: string, condition: DraftCondition): SourceLocation {
  const { type, message, from } = condition;
  const subject = findSubject(context, object);
  const hasMessage = ({ conditions }: Captured<StatusFact>): boolean =>
    conditions.some((shown) => shown.type === type && shown.message === message);
  const withMessage = unfoldOldestFirst(subject?.observations.filter(hasMessage) ?? []);
  const own = withMessage.filter(({ at }) => (at ?? 0) >= (from ?? Infinity));
  return own.find(({ path, line }) => path === condition.path && line === condition.line) ?? own[0] ?? condition;
}

function completeCondition(context: RuleContext, object: string, condition: DraftCondition): Finding['condition'] {
  const times = { from: toRfc3339OrNull(condition.from), to: toRfc3339OrNull(condition.to) };
  return {
    ...pick(condition, ['type', 'status', 'reason', 'message']),
    ...times,
    ...pick(locateMessage(context, object, condition), ['path', 'line']),
  };
}

function completeFinding(context: RuleContext, draft: DraftFinding, rule: Rule, thresholds: RuleThresholds) {
  const { object, actors = [] } = draft;
  const subject = context.subjectName(object);
  const nextStep = resolveNextStep(context, draft.nextStep);
  const finding: Finding = {
    id: `${rule.kind}-${shortHash([subject, ...actors.toSorted()].join(' '), 8)}`,
    kind: rule.kind,
    severity: draft.severity ?? 'warning',
    confidence: draft.confidence ?? 'proven',
    subject,
    object,
    operator: context.owningOperator(object),
    actors,
    from: toRfc3339OrNull(draft.from),
    to: toRfc3339OrNull(draft.to),
    count: draft.count ?? 1,
    reasons: draft.reasons ?? [],
    conditions: draft.conditions,
    title: draft.title,
    summary: draft.summary,
    facts: compact(draft.facts),
    ongoing: draft.ongoing ?? isOngoing(context, draft),
    condition: draft.condition && completeCondition(context, object, draft.condition),
    nextStep: formatNextStep(nextStep),
    flips: draft.flips ?? [],
    remedies: draft.remedies,
    rule: { explanation: rule.explanation, thresholds },
    needs: draft.needs ?? { signal: rule.signal, seconds: 0 },
    known: null,
    evidence: selectEvidence(draft.evidence),
  };
  return { finding, nextStep };
}

/** A finding that its rule has lowered to `info`, as for a fault that may pass by itself, is never raised. */
const applySeverity = (draft: DraftFinding, severity: Severity | undefined): DraftFinding =>
  severity && draft.severity !== 'info' ? { ...draft, severity } : draft;

/** What an object was doing when it was deleted is over, so it is never critical. */
function endAtDeletion(model: ClusterModel, draft: DraftFinding): DraftFinding {
  const { deletedAt } = findSubject(model, draft.object) ?? model.snapshots.get(draft.object)?.at(-1) ?? {};
  if (deletedAt === undefined) return draft;
  const severity = draft.severity === 'critical' ? 'warning' : draft.severity;
  const deletion = { label: 'Afterwards', value: 'Deleted' };
  return addCaveat({ ...draft, severity, ongoing: false }, 'It has since been deleted.', deletion);
}

export function compareFindings(a: Finding, b: Finding): number {
  const rank = ({ severity }: Finding): number => SEVERITIES_WORST_FIRST.indexOf(severity);
  const start = ({ from }: Finding): number => parseTime(from) ?? Number.MAX_VALUE;
  return rank(a) - rank(b) || start(a) - start(b) || compareText(a.object, b.object);
}

export function applyRules(context: RuleContext, thresholds: Thresholds): RuleResults {
  const episodesByRule = groupBy(context.episodes, ({ ruleKind }) => ruleKind);
  const results = RULES.flatMap((rule) =>
    rule
      .judge(context, thresholds[rule.kind], episodesByRule.get(rule.kind) ?? [])
      .map((draft) => applySeverity(draft, thresholds.severities?.[rule.kind] ?? rule.severity))
      .map((draft) => markIfQuoted(context, limitIfRecovered(context, rule, draft)))
      .map((draft) => endAtDeletion(context, excuseIfDuringInstall(context, draft)))
      .map((draft) => completeFinding(context, draft, rule, thresholds[rule.kind])),
  ).toSorted((a, b) => compareFindings(a.finding, b.finding));
  // Two managers behind one user can give the same ID twice. Only the worse finding is kept.
  const distinct = uniqBy(results, ({ finding }) => finding.id);
  return {
    findings: distinct.map(({ finding }) => finding),
    nextSteps: Object.fromEntries(distinct.map(({ finding, nextStep }) => [finding.id, nextStep])),
  };
}
