import { Button, Flex, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { IconLock } from '@tabler/icons-react';
import type { SyntheticEvent } from 'react';
import { UserError } from '../../shared/lib/errors';
import { callApi, useApiMutation, useGrantInUse } from '../lib/api-client';
import { saveToken } from '../lib/token';
import { useUrlState } from '../lib/url-state';
import { ErrorBanner } from './ErrorBanner';
import { PageMessage } from './PageMessage';

/** Printable ASCII, which is all that an HTTP header can hold. */
const TOKEN_PATTERN = /^[!-~]+$/;
const TOKEN_FIELD = { type: 'password', 'aria-label': 'Token', placeholder: 'Token', required: true };
const TOKEN_ADVICE = 'Whoever runs this server can give you a read token. It is kept in this tab only.';

/** A token without the read right is kept too, because it may allow imports. */
async function signIn(token: string): Promise<void> {
  if (!TOKEN_PATTERN.test(token))
    throw new UserError('That is not a token: a token has no spaces, and only ASCII characters.');
  const { rights } = await callApi('server', {}, { token });
  if (rights.length === 0) throw new UserError('The server refused this token. Check that you copied all of it.');
  saveToken(token);
}

/** Asks for a token. `refusal` is why the server did not answer. */
export function SignInPage({ refusal }: { refusal: string }) {
  const [token, setToken] = useInputState('');
  const { runChange, isPending, error } = useApiMutation();
  const url = useUrlState();
  const mayAskForOtherTime = useGrantInUse() && (url.window.from || url.window.to);
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    runChange(() => signIn(token.trim()), { onSuccess: () => setToken('') });
  };
  const showGrantedWindow = (): void => url.push({ from: undefined, to: undefined, last: undefined, zoom: undefined });
  return (
    <PageMessage Icon={IconLock} title="Sign in to see this" message={refusal}>
      {mayAskForOtherTime && (
        <Button mb={16} onClick={showGrantedWindow}>
          Show the window that the link opens
        </Button>
      )}
      <Flex component="form" onSubmit={submit} direction="column" gap={8} w="100%" ta="left">
        <Flex gap={8}>
          <TextInput {...TOKEN_FIELD} size="xs" flex={1} value={token} onChange={setToken} />
          <Button type="submit" variant="filled" loading={isPending}>
            Sign in
          </Button>
        </Flex>
        <ErrorBanner error={error} />
      </Flex>
      <Text c="dimmed" fz="xs">
        {TOKEN_ADVICE}
      </Text>
    </PageMessage>
  );
}
