import type { ComponentProps, ComponentType } from 'react';
import { Link } from 'wouter';
import { isEmbedded } from '../lib/environment';
import { ExternalLink } from './ExternalLink';

/** A link within the app. From an embed it opens a new tab, because the full app refuses to load in an iframe. */
export const AppLink: ComponentType<ComponentProps<'a'> & { href: string }> = isEmbedded ? ExternalLink : Link;
