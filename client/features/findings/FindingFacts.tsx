// What a finding found, as values under short labels.
import { upperFirst } from 'es-toolkit';
import type { PropsWithChildren } from 'react';
import type { Finding } from '../../../shared/domain/report';
import { parseRange } from '../../../shared/domain/report-helpers';
import { writerName } from '../../../shared/domain/writes/writers';
import { findTimePrecision, formatSpanAsKnown } from '../../../shared/format/time-precision';
import { formatNumber } from '../../../shared/format/values';
import { SECOND } from '../../../shared/lib/time';
import { useCluster } from '../../lib/cluster-context';
import { useTimeZone } from '../../lib/time-zone';
import { BugLink } from '../../ui/BugLink';
import classes from './findings.module.css';

/** The facts stay short. The whole lists are in the report. */
const MAX_LISTED = 4;

export const Fact = ({ label, children }: PropsWithChildren<{ label: string }>) => (
  <div className={classes.fact}>
    <dt>{label}</dt>
    <dd>{children}</dd>
  </div>
);

function ListFact({ label, values }: { label: string; values: string[] }) {
  if (values.length === 0) return null;
  return (
    <Fact label={values.length > 1 ? `${label}s` : label}>
      {values.slice(0, MAX_LISTED).map((value) => (
        <code key={value}>{value}</code>
      ))}
      {values.length > MAX_LISTED && <small>and {formatNumber(values.length - MAX_LISTED)} more</small>}
    </Fact>
  );
}

/** The items of a description list. `withTime` is false where the incident has just given the time. */
export function FindingFacts({ finding, withTime }: { finding: Finding; withTime: boolean }) {
  const { overview } = useCluster();
  const span = parseRange(finding);
  const zone = useTimeZone();
  const { facts, summary, condition, reasons, actors, flips, during = [], known } = finding;
  return (
    <>
      {withTime && span && (
        <Fact label="When">
          {formatSpanAsKnown(span, zone, Math.max(SECOND, findTimePrecision(overview, span.from, span.to)))}
        </Fact>
      )}
      {condition && <ListFact label="Condition" values={[`${condition.type}=${condition.status}`]} />}
      <ListFact label="Field" values={flips.map(({ field, values }) => `${field}: ${values.join(' ⇄ ')}`)} />
      <ListFact label="Writer" values={actors.map((user) => writerName({ user, manager: '' }))} />
      {(facts ?? [{ label: 'Summary', value: summary }]).map(({ label, value, note }, index) => (
        <Fact key={index} label={label}>
          <span>
            {value} {note && <small>{note}</small>}
          </span>
        </Fact>
      ))}
      <ListFact label="Reason" values={reasons} />
      {during.length > 0 && <Fact label="Meanwhile">{upperFirst(during.join('; '))}</Fact>}
      {known && (
        <Fact label="Known issue">
          <BugLink bug={known.bug} />
        </Fact>
      )}
    </>
  );
}
