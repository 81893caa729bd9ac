import { Code, Group, Stack } from '@mantine/core';
import type { Remedy } from '../../../shared/domain/report';
import { ExternalLink } from '../../ui/ExternalLink';
import { CopyButton } from '../../ui/buttons/CopyButton';

/** Long lines wrap only on the screen, so what is copied is still valid YAML. */
const SNIPPET_STYLE = { padding: '5px 8px', whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' } as const;

/** The ways to end a fight, each with the YAML to copy. */
export const RemedyList = ({ remedies }: { remedies: readonly Remedy[] }) =>
  remedies.map(({ writer, advice, snippet, documentation }, index) => (
    <Stack key={writer} data-remedy gap={4}>
      <div className="message">
        <strong>
          {index === 0 ? 'For' : 'Or for'} {writer}:
        </strong>{' '}
        {advice}
      </div>
      {snippet && (
        <Code block color="var(--band)" fz={12} style={SNIPPET_STYLE}>
          {snippet}
        </Code>
      )}
      <Group>
        {snippet && (
          <CopyButton size="compact-xs" getText={() => `${snippet}\n`}>
            Copy YAML
          </CopyButton>
        )}
        <ExternalLink href={documentation}>Documentation</ExternalLink>
      </Group>
    </Stack>
  ));
