// What a page shows for an API query: its data, its error, a spinner or a request for a token.
import { Loader, Stack } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import type { UseQueryResult } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { UserError } from '../../shared/lib/errors';
import { isEmbedded, offlineData } from '../lib/environment';
import { ALL_CURRENT_DATA, hasTimeWindow, useUrlState } from '../lib/url-state';
import { ErrorBanner } from './ErrorBanner';
import { NotFoundPage } from './NotFoundPage';
import { SignInPage } from './SignInPage';
import { LinkButton } from './buttons/LinkButton';

const SLOW_AFTER_MS = 8000;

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
  const url = useUrlState();
  const isWindowRefused = error instanceof UserError && error.status === 400 && hasTimeWindow(url);
  if (error instanceof UserError && !isEmbedded && !offlineData) {
    if (error.status === 401 || error.status === 403) return <SignInPage refusal={error.message} />;
    if (error.status === 404 && data === undefined) return <NotFoundPage message={error.message} />;
  }
  return (
    <>
      <ErrorBanner error={error}>
        {data === undefined ? ' ' : ' What is shown may be out of date. '}
        {!offlineData && !isWindowRefused && <LinkButton onClick={() => void query.refetch()}>Try again</LinkButton>}
        {isWindowRefused && <LinkButton onClick={() => url.push(ALL_CURRENT_DATA)}>Show all current data</LinkButton>}
      </ErrorBanner>
      {data === undefined ? !error && <Spinner /> : children(data)}
    </>
  );
}
