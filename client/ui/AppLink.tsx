import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'wouter';
import { isEmbedded } from '../lib/environment';

/** A link within the app. From an embed it opens a new tab, because the app itself may not be shown in an iframe. */
export function AppLink({ children, ...props }: ComponentProps<'a'> & { href: string }): ReactNode {
  const Anchor = isEmbedded ? 'a' : Link;
  return (
    <Anchor {...props} {...(isEmbedded && NEW_TAB)}>
      {children}
    </Anchor>
  );
}

/** The attributes of a link that opens in a new tab. */
export const NEW_TAB = { target: '_blank', rel: 'noreferrer' };
