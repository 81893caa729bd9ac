// Runs the scans of the rules that read writes, so that no caller needs to know which rules those are.
import type { FieldText, Write } from '../../shared/domain/facts';
import type { Episode } from '../../shared/domain/model';
import { parseObjectKey } from '../../shared/domain/object-keys';
import { resolvePatches, type ResolvedWrites } from '../../shared/domain/patches/resolve-patches';
import type { Finding } from '../../shared/domain/report';
import type { CandidateFilter } from '../../shared/domain/writes/candidate-filter';
import { orderByResourceVersion } from '../../shared/domain/writes/write-order';
import { groupBy } from '../../shared/lib/lists';
import { citeWrite } from './common/citations';
import { mergeAlike, sampleRepetitions } from './common/episode-building';
import { RULES, type Thresholds } from './registry';

/**
 * The audited writes of a few hours or of all time, the writes that are inferred from snapshots, or those with the user
 * and time of their audited request.
 */
export type ScanSource = 'slice' | 'history' | 'inferred' | 'attributed';

const listScanningRules = (source: ScanSource) =>
  RULES.filter(
    ({ scan }) =>
      ({ slice: scan, history: scan?.readsWholeHistory, inferred: scan?.readsInferredWrites, attributed: scan?.proof })[
        source
      ],
  );

/** The store may skip an object that passes none of these filters: no rule could find anything in its writes. */
export const listCandidateFilters = (thresholds: Thresholds, source: ScanSource = 'slice'): CandidateFilter[] =>
  listScanningRules(source).flatMap(({ kind, scan }) => scan?.candidates(thresholds[kind]) ?? []);

/** The rules that scan one object. Most have nothing to say about the writes that name no object. */
export function listRulesForObject(object: string, source: ScanSource, thresholds: Thresholds): typeof RULES {
  const rules = listScanningRules(source);
  if (parseObjectKey(object).name) return rules;
  return rules.filter(({ kind, scan }) =>
    scan?.candidates(thresholds[kind]).some(({ includesUnnamed }) => includesUnnamed),
  );
}

/** Makes one object's writes, which are oldest first, ready for the rules. A node has heartbeats among them. */
export const prepareWrites = (writes: readonly Write[], fieldTexts: readonly FieldText[]): ResolvedWrites =>
  resolvePatches(orderByResourceVersion(writes.filter(({ heartbeat }) => !heartbeat)), fieldTexts);

/** Yields the episodes of one object at a time. `writes` are oldest first, and `fieldTexts` name their fields. */
export function* scanWrites(
  writes: readonly Write[],
  source: ScanSource,
  fieldTexts: readonly FieldText[],
  thresholds: Thresholds,
): Generator<Episode[]> {
  const textsByObject = groupBy(fieldTexts, ({ object }) => object);
  for (const [object, objectWrites] of groupBy(writes, (write) => write.object)) {
    const { writes: judgedWrites, fields } = prepareWrites(objectWrites, textsByObject.get(object) ?? []);
    yield listRulesForObject(object, source, thresholds).flatMap(({ kind, scan }) => {
      const drafts = scan?.findEpisodes(judgedWrites, thresholds[kind], fields) ?? [];
      return drafts.map(({ repetitions, ...draft }) => ({
        ...draft,
        evidence: sampleRepetitions(repetitions).sampled.flat().map(citeWrite),
        ruleKind: kind,
        object,
        isOfWholeHistory: source === 'history' || undefined,
      }));
    });
  }
}

/** How certain the episode is, or null if it is of no pattern that snapshots could prove. */
export const findProvableConfidence = (episode: Episode): Finding['confidence'] | null =>
  RULES.find(({ kind }) => kind === episode.ruleKind)?.scan?.proof?.getConfidence(episode) ?? null;

/** Joins the parts of each pattern that successive scans found, in audit logs and in snapshots. */
export function mergeEpisodes(audited: readonly Episode[], inferred: readonly Episode[]): Episode[] {
  return RULES.flatMap(({ kind, scan }) => {
    const merge = (episodes: readonly Episode[]): Episode[] => {
      const ofRule = episodes.filter(({ ruleKind }) => ruleKind === kind);
      return scan?.merge ? scan.merge(ofRule) : mergeAlike(ofRule);
    };
    return scan?.proof ? scan.proof.join(merge(audited), merge(inferred)) : merge([...audited, ...inferred]);
  });
}
