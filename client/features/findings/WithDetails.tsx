// The overview has details only for its first findings. Those of any other are fetched when it is opened.
import { Box, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { WholeFinding } from '../../../shared/api/overview-responses';
import type { BriefFinding } from '../../../shared/domain/report';
import { hasDetails } from '../../../shared/domain/report-helpers';
import { useApi } from '../../lib/api-client';
import { useCluster } from '../../lib/cluster-context';
import { ErrorBanner } from '../../ui/ErrorBanner';
import { LinkButton } from '../../ui/buttons/LinkButton';

/** `whole` is undefined until the details are there. */
export function useWholeFinding(finding: BriefFinding | undefined) {
  const { cluster, overview, url, polling } = useCluster();
  const fromOverview =
    finding && hasDetails(finding) ? { finding, nextStep: overview.nextSteps[finding.id] } : undefined;
  const enabled = finding !== undefined && !fromOverview;
  const { data, error, refetch } = useApi(
    'finding',
    { cluster, id: finding?.id, ...url.window },
    { ...polling, enabled },
  );
  return { whole: fromOverview ?? data, error, refetch };
}

type Props = { finding: BriefFinding; children: (whole: WholeFinding) => ReactNode };

export function WithDetails({ finding, children }: Props) {
  const { whole, error, refetch } = useWholeFinding(finding);
  if (whole) return children(whole);
  return (
    <Box px="md" py={6}>
      <ErrorBanner error={error}>
        {' '}
        <LinkButton onClick={() => void refetch()}>Try again</LinkButton>
      </ErrorBanner>
      {!error && (
        <Text component="output" c="dimmed">
          Loading the details…
        </Text>
      )}
    </Box>
  );
}
