// What a page shows while it has no data: loading, failed, or empty.
import { Button, Loader, TextInput } from '@mantine/core';
import { useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { UserError } from '../../shared/lib/errors';
import { saveToken } from '../lib/api';
import { embedded, offline } from '../lib/place';
import { LevelIcon } from './parts';

export function Empty({
  title,
  command,
  children,
}: {
  title: string;
  command?: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children && <div className="dim">{children}</div>}
      {command && <code className="command">{command}</code>}
    </div>
  );
}

export const Problem = ({ children }: { children: ReactNode }): ReactNode => (
  <div className="banner small" data-level="critical" role="alert">
    <LevelIcon level="critical" />
    <div className="message">{children}</div>
  </div>
);

function SignIn({ message }: { message: string }): ReactNode {
  const client = useQueryClient();
  const submit = (form: FormData): void => {
    saveToken((form.get('token') as string).trim());
    void client.invalidateQueries();
  };
  return (
    <form className="empty" action={submit}>
      <strong>{message}</strong>
      <span className="dim">Whoever runs this server can give you a read token. It is kept in this tab only.</span>
      <div className="row">
        <TextInput
          name="token"
          type="password"
          aria-label="Token"
          placeholder="Token"
          required
          pattern="\s*[!-~]+\s*"
          w={300}
        />
        <Button type="submit">Sign in</Button>
      </div>
    </form>
  );
}

/** Data that is already on the screen stays there when a refresh fails, under the reason. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  const { data, error } = query;
  if (error instanceof UserError && error.status === 401 && !embedded) return <SignIn message={error.message} />;
  return (
    <>
      {error && (
        <Problem>
          {error.message} {data !== undefined && 'What is shown may be out of date. '}
          {!offline && (
            <button type="button" className="link" onClick={() => void query.refetch()}>
              Try again
            </button>
          )}
        </Problem>
      )}
      {data !== undefined && children(data)}
      {data === undefined && !error && (
        <output className="empty">
          <Loader size="sm" />
          <span className="dim">Loading…</span>
          <span className="dim late">This is taking a while. The server is still working on it.</span>
        </output>
      )}
    </>
  );
}
