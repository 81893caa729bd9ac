import type { ComponentProps } from 'react';

/** A link that opens in a new tab. */
export const ExternalLink = ({ children, ...props }: ComponentProps<'a'>) => (
  <a target="_blank" rel="noreferrer" {...props}>
    {children}
  </a>
);
