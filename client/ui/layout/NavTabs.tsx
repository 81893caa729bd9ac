import { Flex } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { AppLink } from '../AppLink';
import classes from './layout.module.css';

type Props = { label: string; tabs: { path: string; title: string }[]; toHref?: (path: string) => string };

/** A row of links to pages, in which the current page is marked. */
export function NavTabs({ label, tabs, toHref = (path) => path }: Props): ReactNode {
  const [currentPath] = useLocation();
  return (
    <Flex component="nav" aria-label={label} gap={2}>
      {tabs.map(({ path, title }) => (
        <AppLink key={path} className={classes.tab} href={toHref(path)} aria-current={path === currentPath && 'page'}>
          {title}
        </AppLink>
      ))}
    </Flex>
  );
}
