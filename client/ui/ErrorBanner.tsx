import type { PropsWithChildren } from 'react';
import { Banner } from './Banner';

/** Shows an error's message, followed by the children. It renders nothing without an error. */
export const ErrorBanner = ({ error, children }: PropsWithChildren<{ error: Error | null }>) =>
  error && (
    <Banner level="critical" role="alert">
      {error.message}
      {children}
    </Banner>
  );
