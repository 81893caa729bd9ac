// What a page shows for an API query: its data, its error, a spinner or a request for a token.
import { Button, EmptyState, Flex, Loader, Stack, TextInput } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import { useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { UserError } from '../../shared/lib/errors';
import { saveToken } from '../lib/api-client';
import { isEmbedded, offlineData } from '../lib/environment';
import { ErrorBanner } from './ErrorBanner';
import { LinkButton } from './buttons/LinkButton';

const SLOW_AFTER_MS = 8000;
/** Printable ASCII, which is all that an HTTP header can hold, with any spaces that were pasted around it. */
const TOKEN_PATTERN = String.raw`\s*[!-~]+\s*`;
const TOKEN_FIELD = { name: 'token', type: 'password', 'aria-label': 'Token', placeholder: 'Token', required: true };
const TOKEN_ADVICE = 'Whoever runs this server can give you a read token. It is kept in this tab only.';

function SignInForm({ message }: { message: string }) {
  const queryClient = useQueryClient();
  const signIn = (form: FormData): void => {
    saveToken((form.get('token') as string).trim());
    void queryClient.invalidateQueries();
  };
  return (
    <EmptyState title={message} description={TOKEN_ADVICE}>
      <Flex component="form" action={signIn} wrap="wrap" gap={8}>
        <TextInput {...TOKEN_FIELD} pattern={TOKEN_PATTERN} w={300} />
        <Button type="submit" variant="filled" size="sm">
          Sign in
        </Button>
      </Flex>
    </EmptyState>
  );
}

function Spinner() {
  const [isSlow, setIsSlow] = useState(false);
  useTimeout(() => setIsSlow(true), SLOW_AFTER_MS, { autoInvoke: true });
  return (
    <Stack component="output" align="center" gap={6} px="md" py={24} ta="center" c="dimmed">
      <Loader size="sm" />
      <span>Loading…</span>
      {isSlow && <span>This is taking a while. The server is still working on it.</span>}
    </Stack>
  );
}

type Props<Data> = { query: UseQueryResult<Data>; children: (data: Data) => ReactNode };

/** When a refresh fails, the data that is already on the screen stays there, below the error. */
export function QueryResult<Data>({ query, children }: Props<Data>) {
  const { data, error } = query;
  if (error instanceof UserError && error.status === 401 && !isEmbedded) return <SignInForm message={error.message} />;
  return (
    <>
      <ErrorBanner error={error}>
        {data === undefined ? ' ' : ' What is shown may be out of date. '}
        {!offlineData && <LinkButton onClick={() => void query.refetch()}>Try again</LinkButton>}
      </ErrorBanner>
      {data === undefined ? !error && <Spinner /> : children(data)}
    </>
  );
}
