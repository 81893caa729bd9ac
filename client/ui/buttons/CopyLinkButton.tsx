import type { ComponentProps } from 'react';
import { CopyButton } from './CopyButton';

/** The main button of a page's header, which copies a link to the page. */
export const CopyLinkButton = (props: ComponentProps<typeof CopyButton>) => (
  <CopyButton variant="filled" successLabel="Link copied" {...props}>
    Copy link
  </CopyButton>
);
