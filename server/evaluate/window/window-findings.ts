// Applies the rules to one window, with the data that `selectForWindow` chooses for it.
import { differenceBy, pick, uniq } from 'es-toolkit';
import type { InputSummary } from '../../../shared/domain/report';
import { MINUTE, type Span } from '../../../shared/lib/time';
import { isObjectFact } from '../../model/captures/combine-captures';
import type { DatedCapture } from '../../model/captures/date-captures';
import { selectForWindow } from '../../model/captures/select-for-window';
import { clipModelToWindow } from '../../model/clip-to-window';
import { applyRules, compareFindings, type RuleResults } from '../../rules/apply-rules';
import type { Thresholds } from '../../rules/registry';
import type { RuleContext } from '../../rules/rule';
import { createRuleContext } from '../../rules/rule-context';
import { deriveModel, type ClusterAnalysis, type DerivedModel } from '../cluster-analysis';
import { SliceScanner, type SliceResult } from '../time-slices';
import { limitConfidenceOfDamaged } from './damaged-inputs';
import { addExcerpts } from './evidence-excerpts';
import { addContext } from './finding-context';
import { addPrecedingWrites } from './preceding-writes';

export interface WindowFindings extends RuleResults {
  /** The cluster's model, cut to the window, as the rules saw it. */
  model: RuleContext;
  /** The IDs of the captures that it was made from. */
  captureIds: number[];
  /** The inputs of those captures. */
  inputs: InputSummary[];
}

const listIds = (captures: readonly DatedCapture[]): number[] => uniq(captures.map(({ capture }) => capture.id));

/** A scan looks at the writes on both sides of a moment, so later logs could change what it finds in the window. */
function scanOnly(
  analysis: ClusterAnalysis,
  base: readonly DatedCapture[],
  thresholds: Thresholds,
): Promise<SliceResult[]> {
  const { store, cluster, captures, slices } = analysis;
  const baseIds = listIds(base);
  const hasLog = ({ facts }: DatedCapture) =>
    facts.some((fact) => fact.kind === 'coverage' && fact.signal === 'writes');
  const excluded = captures
    .filter((dated) => !baseIds.includes(dated.capture.id) && hasLog(dated))
    .map(({ capture }) => capture);
  if (excluded.length === 0) return Promise.resolve(slices);
  return new SliceScanner(store.narrowTo({ excluded }), cluster, thresholds).scanAll(slices);
}

export async function findWindowFindings(
  analysis: ClusterAnalysis,
  window: Span,
  thresholds: Thresholds,
): Promise<WindowFindings> {
  const judge = async ({ model: wholeModel, naming }: DerivedModel, captures: readonly DatedCapture[]) => {
    const model = createRuleContext(
      clipModelToWindow(wholeModel, window),
      thresholds.install.graceMinutes * MINUTE,
      naming,
    );
    const captureIds = listIds(captures);
    const { findings, nextSteps } = applyRules(model, thresholds);
    const inputs = analysis.inputs.filter(({ capture = 0 }) => captureIds.includes(capture));
    const withWrites = await addPrecedingWrites(analysis.store, analysis.cluster.key, model, findings);
    const completed = addExcerpts(addContext(withWrites, model), model, captures);
    return { model, captureIds, inputs, nextSteps, findings: limitConfidenceOfDamaged(completed, model, inputs) };
  };
  const endsEarly = window.to < (analysis.model.range?.to ?? 0);
  const selection = endsEarly ? selectForWindow(analysis.captures, window.to) : null;
  if (!selection) return judge(analysis, analysis.captures);

  const slices = await scanOnly(analysis, selection.base, thresholds);
  const captures = [...selection.base];
  let result = await judge(await deriveModel(analysis, captures, slices, thresholds), captures);
  for (const later of selection.later) {
    captures.push(later);
    const filled = await judge(await deriveModel(analysis, captures, slices, thresholds), captures);
    const objects = new Set(later.facts.filter(isObjectFact).map(({ object }) => object));
    const added = differenceBy(filled.findings, result.findings, ({ id }) => id).filter(({ object }) =>
      objects.has(object),
    );
    const nextSteps = {
      ...pick(
        filled.nextSteps,
        added.map(({ id }) => id),
      ),
      ...result.nextSteps,
    };
    result = { ...filled, nextSteps, findings: [...result.findings, ...added].toSorted(compareFindings) };
  }
  return result;
}
