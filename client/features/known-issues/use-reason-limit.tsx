import { Checkbox } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { toExactPattern } from '../../../shared/domain/known-issue-matching';
import type { LinkTarget } from './link-target';

/** The checkbox that limits a known issue to one reason, and the pattern that the issue then gets. */
export function useReasonLimit({ limit }: LinkTarget) {
  const [isLimited, setIsLimited] = useInputState(true);
  return {
    reason: limit && isLimited ? toExactPattern(limit.reason) : undefined,
    checkbox: limit && (
      <Checkbox
        size="xs"
        label={limit.label}
        styles={{ label: { fontSize: 13, overflowWrap: 'anywhere' } }}
        checked={isLimited}
        onChange={setIsLimited}
      />
    ),
  };
}
