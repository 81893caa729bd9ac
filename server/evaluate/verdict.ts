// What the data as a whole allows to be said.
import { needsAttention } from '../../shared/domain/findings';
import type { Finding, Signals, Verdict } from '../../shared/domain/report';
import { formatCount, formatList } from '../../shared/format/words';

function blindSpotsOf({
  writeSeconds,
  conditionSeconds,
  operators,
  versioned,
}: Signals): (Verdict['blindSpots'][number] & { what: string })[] {
  const known = operators.some((subject) => subject.startsWith('clusteroperator/'));
  return [
    !known &&
      conditionSeconds === 0 && {
        what: 'operator conditions',
        missing: 'There are no operator conditions, so outages cannot show.',
        command: 'oc get clusteroperators,clusterversion -o json',
      },
    known &&
      conditionSeconds === 0 && {
        what: 'flapping',
        missing: 'Conditions were not watched over time, so blips and flapping may not show.',
        command: 'oc get clusteroperators -w -o json',
      },
    (known || conditionSeconds > 0) &&
      versioned.length === 0 && {
        what: 'versions',
        missing: 'No source shows operator versions.',
        command: 'oc get clusteroperators,clusterversion -o json',
      },
    writeSeconds === null && {
      what: 'write rates',
      missing: 'There is no audit log, so fights and hot loops may not show.',
      command: 'oc adm must-gather -- /usr/bin/gather_audit_logs',
    },
  ].filter((spot) => spot !== false);
}

export function buildVerdict(
  findings: readonly Pick<Finding, 'kind' | 'severity' | 'known' | 'summary'>[],
  signals: Signals,
): Verdict {
  // Successive looks can show flapping although nothing says how long they watched.
  const spots = blindSpotsOf(signals).filter(({ what }) => !findings.some(({ kind }) => kind === what));
  const blindSpots = spots.map(({ missing, command }) => ({ missing, command }));
  const unread = signals.unread > 0 ? `${formatCount(signals.unread, 'record')} could not be read` : '';
  const unseen =
    spots.length > 0
      ? ` The data cannot show ${formatList(spots.map(({ what }) => what)).replace(' and ', ' or ')}.`
      : '';
  const [worst, ...others] = findings.filter(needsAttention);
  if (worst) {
    const more = others.length > 0 ? ` ${formatCount(others.length, 'more finding')}.` : '';
    return {
      level: worst.severity === 'critical' ? 'critical' : 'warning',
      headline: worst.summary + more + (unread && ` ${unread}.`) + unseen,
      blindSpots,
    };
  }
  const operators = signals.operators.filter((subject) => subject.startsWith('clusteroperator/')).length;
  const seen = [
    operators > 0 && formatCount(operators, 'operator'),
    operators === 0 && signals.operators.length > 0 && 'the ClusterVersion',
    signals.writes > 0 && formatCount(signals.writes, 'write'),
    operators === 0 &&
      signals.resources.some((resource) => !resource.startsWith('clusterversions.')) &&
      'the objects given',
  ].filter((part) => part !== false);
  const known = findings.filter((finding) => finding.known && finding.severity !== 'info').length;
  if (seen.length === 0)
    return {
      level: 'no-signal',
      headline: `No signal: the data has no condition, version, object or write to judge.${unread && ` ${unread}.`}${unseen}`,
      blindSpots,
    };
  return {
    level: 'clear',
    headline: `${unread ? `${unread}; in the rest, nothing` : 'Nothing'} ${known > 0 ? 'new' : 'wrong'} was found in ${formatList(seen)}${known > 0 ? `, beside ${formatCount(known, 'known issue')}` : ''}.${unseen}`,
    blindSpots,
  };
}
