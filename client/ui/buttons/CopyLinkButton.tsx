import { IconLink } from '@tabler/icons-react';
import type { ComponentProps } from 'react';
import { CopyButton } from './CopyButton';

/** The main button of a page's header, which copies a link to the page. */
export const CopyLinkButton = (props: ComponentProps<typeof CopyButton>) => (
  <CopyButton variant="filled" leftSection={<IconLink size={14} />} successLabel="Link copied" {...props}>
    Copy link
  </CopyButton>
);
