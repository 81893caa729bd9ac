import { IconLink } from '@tabler/icons-react';
import { CopyButton, type CopyChoice, type Copyable } from './CopyButton';

export const LINK_COPIED = 'Link copied';

/** The main button of a page's header, which copies a link to the page. `choices` are all its kinds of link. */
export const CopyLinkButton = ({ choices, ...copyable }: Copyable & { choices?: CopyChoice[] }) => (
  <CopyButton
    variant="filled"
    leftSection={<IconLink size={14} />}
    successLabel={LINK_COPIED}
    menu={choices && { label: 'Choose a kind of link', choices }}
    {...copyable}
  >
    Copy link
  </CopyButton>
);
