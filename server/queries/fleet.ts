// The fleet page: many clusters at once, usually one for each CI run, chosen by their labels.
import { uniq } from 'es-toolkit';
import type { Fleet } from '../../shared/api/fleet-responses';
import { compareText, groupBy } from '../../shared/lib/lists';
import { findUnnamedOperatorSeconds } from '../evaluate/could-have-shown';
import type { JudgedCluster } from '../evaluate/report-summary';
import { listSeenOperators } from '../evaluate/signals';
import { tallyFindings, type Tally } from './fleet-findings';
import { describeLabels } from './fleet/describe-labels';
import { chooseRuns, type FleetQuery } from './fleet/select-runs';

/** The letters in a run's `cells`, as the API documents them. */
const CELL = { critical: 'c', warning: 'w', known: 'k', nothingFound: 'o', noChange: 'q', notSeen: '-' };

/** The letters in a run's `showed`. */
const RESULT = { showed: 'y', didNotShow: 'n', couldNotShow: '-' };

/** The operators with the most findings come first. */
function listOperators(runs: readonly JudgedCluster[]): string[] {
  const findings = runs.flatMap((run) => run.findings);
  const byOperator = groupBy(findings, ({ operator }) => operator);
  const countFindings = (name: string): number => byOperator.get(name)?.length ?? 0;
  const names = uniq(runs.flatMap(({ signals }) => listSeenOperators(signals)));
  return names.toSorted((a, b) => countFindings(b) - countFindings(a) || compareText(a, b));
}

/** A run's `cells` are one letter for each operator, for its worst finding in that run. */
function describeRun(
  run: JudgedCluster,
  operators: readonly string[],
  tallies: readonly Tally[],
): Fleet['runs'][number] {
  const seen = new Set(listSeenOperators(run.signals));
  const byOperator = groupBy(run.findings, ({ operator }) => operator);
  const chooseCell = (name: string): string => {
    const worst = byOperator.get(name)?.find(({ known }) => !known);
    if (worst) return worst.severity === 'critical' ? CELL.critical : CELL.warning;
    if (byOperator.has(name)) return CELL.known;
    if (seen.has(name)) return CELL.nothingFound;
    return findUnnamedOperatorSeconds(run.signals) > 0 ? CELL.noChange : CELL.notSeen;
  };
  const chooseResult = ({ showed, couldShow }: Tally): string => {
    if (showed.has(run)) return RESULT.showed;
    return couldShow.has(run) ? RESULT.didNotShow : RESULT.couldNotShow;
  };
  const letters = { cells: operators.map(chooseCell).join(''), showed: tallies.map(chooseResult).join('') };
  return { name: run.name, at: run.range.to, labels: run.labels, ...letters };
}

export function buildFleet(clusters: JudgedCluster[], query: FleetQuery): Fleet {
  const chosen = chooseRuns(clusters, query);
  const { runs, sets } = chosen;
  const operators = listOperators(runs);
  const tallies = tallyFindings(runs, sets);
  return {
    ...describeLabels(chosen, query),
    operators,
    runs: runs.map((run) => describeRun(run, operators, tallies)),
    findings: tallies.map(({ row }) => row),
    outdated: runs.filter(({ outdated }) => outdated).length,
  };
}
