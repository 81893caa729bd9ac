// Says when a finding would have been seen, so that a collector that is down is not taken for a recovery.
import { compact, once } from 'es-toolkit';
import type { OpenFinding } from '../../../shared/domain/tracked-incident';
import { findServingApiServer } from '../../../shared/domain/writes/api-servers';
import { mergeSpans, type Span } from '../../../shared/lib/time';
import { buildCoverage } from '../../model/coverage';
import { findRule } from '../../rules/registry';
import type { ClusterAnalysis } from '../cluster-analysis';

type ObservedFinding = Pick<OpenFinding, 'kind' | 'object' | 'needs'>;
export type ObservedTimeLookup = (finding: ObservedFinding) => Span[];

export function createObservedTimeLookup({ captures, findApiServer, model }: ClusterAnalysis): ObservedTimeLookup {
  const getCoverage = once(() => buildCoverage(captures, findApiServer));

  function listSpans({ kind, object, needs }: ObservedFinding): Span[] {
    const { watch, watched } = getCoverage().forObject(object);
    if (needs.signal !== 'writes') return watched;
    const audited = model.writeCoverage[findServingApiServer(object)];
    return findRule(kind)?.scan?.readsInferredWrites ? mergeSpans([...audited, ...watch]) : audited;
  }

  return (finding) => {
    const spans = listSpans(finding);
    // Some sources, such as log lines, do not say when they were recording. Any later data then has to do.
    return spans.length > 0 ? spans : compact([model.range]);
  };
}
