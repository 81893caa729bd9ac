import { Button, Flex, Group, TextInput } from '@mantine/core';
import { useDisclosure, useInputState } from '@mantine/hooks';
import { IconBug } from '@tabler/icons-react';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { SyntheticEvent } from 'react';
import { BUG_FORMS, isBugUrl, isIssueKey } from '../../../shared/domain/bug-reference';
import { UserError } from '../../../shared/lib/errors';
import { todayInUtc } from '../../../shared/lib/time';
import { callApi } from '../../lib/api-client';
import { ErrorBanner } from '../../ui/ErrorBanner';
import { LinkButton } from '../../ui/buttons/LinkButton';
import type { LinkTarget } from './link-target';
import { useReasonLimit } from './use-reason-limit';

const BUG_FIELD = { 'aria-label': 'Issue key or URL', placeholder: 'Issue key or URL', size: 'xs', flex: 1 } as const;
const EXPIRY_FIELD = { type: 'date', label: 'Last day on which it counts, in UTC', size: 'xs' } as const;

type Props = { target: LinkTarget; onDone: () => void; onCancel?: () => void };

export function LinkBugForm({ target, onDone, onCancel }: Props) {
  const queryClient = useQueryClient();
  const [typedBug, setTypedBug] = useInputState('');
  const [expires, setExpires] = useInputState('');
  const [showsExpiry, expiry] = useDisclosure();
  const { reason, checkbox } = useReasonLimit(target);
  const link = async (): Promise<void> => {
    const bug = typedBug.trim();
    if (!isBugUrl(bug) && !isIssueKey(bug)) throw new UserError(`Enter ${BUG_FORMS}.`);
    const body = { kind: target.kind, subject: target.subject, reason, bug, expires: expires || undefined };
    await callApi('addKnownIssue', {}, { body });
    // The form stays busy until the bug is in the list.
    await queryClient.invalidateQueries();
    onDone();
  };
  const { mutate, isPending, error } = useMutation({ mutationFn: link });
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    if (!isPending) mutate();
  };
  return (
    <Flex component="form" onSubmit={submit} direction="column" gap={10}>
      <Group wrap="nowrap">
        <TextInput
          {...BUG_FIELD}
          data-autofocus
          leftSection={<IconBug size={15} />}
          value={typedBug}
          onChange={setTypedBug}
        />
        <Button type="submit" variant="filled" loading={isPending}>
          Link
        </Button>
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
      </Group>
      <Group justify="space-between">
        {checkbox}
        {!showsExpiry && (
          <LinkButton fz="xs" onClick={expiry.open}>
            Set an expiry
          </LinkButton>
        )}
      </Group>
      {showsExpiry && <TextInput {...EXPIRY_FIELD} min={todayInUtc()} value={expires} onChange={setExpires} />}
      <ErrorBanner error={error} />
    </Flex>
  );
}
