import type { ComponentProps, ReactNode } from 'react';
import { CopyButton } from './CopyButton';

/** The main button of a page's header, which copies a link to the page. */
export const CopyLinkButton = (props: ComponentProps<typeof CopyButton>): ReactNode => (
  <CopyButton variant="filled" successLabel="Link copied" {...props}>
    Copy link
  </CopyButton>
);
