import { Button, DataList, Group, Stack } from '@mantine/core';
import type { PropsWithChildren, ReactNode } from 'react';
import { CLUSTER_VERSION_KEY, operatorKey } from '../../../shared/domain/object-keys';
import type { Finding } from '../../../shared/domain/report';
import { formatRange } from '../../../shared/format/report-text';
import { useCluster } from '../../lib/cluster-context';
import { operatorPath, subjectPath } from '../../lib/page-paths';
import { AppLink, NEW_TAB } from '../../ui/AppLink';
import { ShellCommand } from '../../ui/ShellCommand';
import { SourceRef } from '../../ui/SourceRef';
import { CopyButton } from '../../ui/buttons/CopyButton';
import { useSharing } from '../share/use-sharing';

/** The details stay short. The full lists are in the evidence drawer and in the report. */
const MAX_LISTED_FLIPS = 4;
const MAX_LISTED_SOURCES = 3;

const Field = ({ label, children }: PropsWithChildren<{ label: string }>): ReactNode => (
  <DataList.Item>
    <DataList.ItemLabel>{label}</DataList.ItemLabel>
    <DataList.ItemValue className="message" flex={1} miw={0}>
      {children}
    </DataList.ItemValue>
  </DataList.Item>
);

/** The selected finding's time, writers, sources and next step, with links to the pages that say more. */
export function FindingDetails({ finding }: { finding: Finding }): ReactNode {
  const { cluster, overview, url } = useCluster();
  const { buildMarkdown } = useSharing();
  const { object, operator, actors, known: knownIssue } = finding;
  const nextStep = overview.nextSteps[finding.id];
  const flips = finding.flips.slice(0, MAX_LISTED_FLIPS).map(({ field, values }) => `${field}: ${values.join(' ⇄ ')}`);
  const sources = finding.evidence.slice(0, MAX_LISTED_SOURCES);
  const isAboutOperator = operator !== null && object === operatorKey(operator);
  const toHref = (path: string): string => url.href(path, { finding: finding.id });
  const renderCodeLines = (lines: string[]): ReactNode => (
    <Stack gap={3}>
      {lines.map((line) => (
        <code key={line}>{line}</code>
      ))}
    </Stack>
  );
  return (
    <Stack data-finding-details gap="xs" p="2px 12px 10px" fz="xs">
      <DataList size="xs" gap={5} labelWidth={42}>
        {finding.from && <Field label="When">{formatRange(finding)}</Field>}
        {actors.length > 0 && <Field label="Writers">{renderCodeLines(actors)}</Field>}
        {flips.length > 0 && <Field label="Flips">{renderCodeLines(flips)}</Field>}
        <Field label="Source">
          {sources.map((source, index) => (
            <SourceRef key={index} source={source} />
          ))}
        </Field>
        {knownIssue && (
          <Field label="Known">
            <a href={knownIssue.bug} {...NEW_TAB}>
              {knownIssue.bug}
            </a>
          </Field>
        )}
        <Field label="Next">
          {nextStep?.advice}
          {nextStep?.command && <ShellCommand>{nextStep.command}</ShellCommand>}
        </Field>
      </DataList>
      <Group>
        <Button size="compact-xs" variant="filled" onClick={() => url.push({ evidence: 'open' })}>
          Evidence
        </Button>
        <CopyButton size="compact-xs" getText={() => buildMarkdown(finding)}>
          Copy as Markdown
        </CopyButton>
        {object !== CLUSTER_VERSION_KEY && !isAboutOperator && (
          <AppLink href={toHref(subjectPath(cluster, object))}>Object page</AppLink>
        )}
        {operator && <AppLink href={toHref(operatorPath(cluster, operator))}>Operator page</AppLink>}
      </Group>
    </Stack>
  );
}
