import { Group } from '@mantine/core';
import { compact, isEqual } from 'es-toolkit';
import { useLocation } from 'wouter';
import type { WholeFinding } from '../../../shared/api/overview-responses';
import { operatorKey } from '../../../shared/domain/object-keys';
import type { Incident } from '../../../shared/domain/report';
import { useCluster } from '../../lib/cluster-context';
import { isEmbedded } from '../../lib/environment';
import { decodePathSegment, operatorPath, subjectPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { QuotedMessage } from '../../ui/QuotedMessage';
import { SourceRef } from '../../ui/SourceRef';
import { CompactButton } from '../../ui/buttons/CompactButton';
import { CopyButton } from '../../ui/buttons/CopyButton';
import { LinkBugButton } from '../known-issues/LinkBugButton';
import { useSharing } from '../share/use-sharing';
import { Fact, FindingFacts } from './FindingFacts';
import { NextStepText } from './NextStepText';
import { RemedyList } from './RemedyList';
import classes from './findings.module.css';

/** The card of an incident gives the time, the message and the remedies of its lead, so the lead leaves those out. */
type Props = WholeFinding & { incident?: Incident; isLead?: boolean };

/** An open finding: its facts, its message, its next step and the way to its evidence. */
export function FindingDetails({ finding, nextStep, incident, isLead }: Props) {
  const { cluster, url } = useCluster();
  const { buildMarkdown } = useSharing();
  const { id, object, operator, condition, evidence, remedies = [] } = finding;
  const leadsCard = Boolean(isLead && incident);
  const source = evidence[0];
  const isAboutOperator = operator !== null && object === operatorKey(operator);
  const links = [
    !isAboutOperator && { path: subjectPath(cluster, object), label: 'Object page' },
    operator && (isAboutOperator || !leadsCard) && { path: operatorPath(cluster, operator), label: 'Operator page' },
  ];
  const [currentPath] = useLocation();
  return (
    <div className={classes.details} data-finding-details>
      <dl>
        <FindingFacts finding={finding} withTime={!leadsCard} />
        {source && !(leadsCard && incident?.message) && (
          <Fact label="Source">
            <SourceRef source={source} />
          </Fact>
        )}
      </dl>
      {!leadsCard && condition?.message && <QuotedMessage text={condition.message} />}
      {nextStep && !isEqual(nextStep, incident?.nextStep) && <NextStepText nextStep={nextStep} />}
      {!leadsCard && <RemedyList remedies={remedies} />}
      {!isEmbedded && (
        <Group gap="6px 10px" fz="xs">
          <CompactButton onClick={() => url.push({ finding: id, evidence: 'open' })}>Evidence</CompactButton>
          <CopyButton size="compact-xs" getText={() => buildMarkdown(finding)}>
            Copy as Markdown
          </CopyButton>
          <LinkBugButton finding={finding} incident={incident} />
          {compact(links)
            .filter(({ path }) => decodePathSegment(path) !== decodePathSegment(currentPath))
            .map(({ path, label }) => (
              <AppLink key={label} href={url.href(path, { finding: id })}>
                {label}
              </AppLink>
            ))}
        </Group>
      )}
    </div>
  );
}
