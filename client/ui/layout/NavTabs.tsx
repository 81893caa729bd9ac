import { Flex } from '@mantine/core';
import { useLocation } from 'wouter';
import { AppLink } from '../AppLink';
import classes from './layout.module.css';

type Tab = { path: string; title: string; hasSubpages?: boolean };
type Props = {
  label: string;
  /** A tab with `hasSubpages` is also marked on the pages below its path. */
  tabs: Tab[];
  toHref?: (path: string) => string;
  isSegmented?: boolean;
};

/** A row of links to pages, in which the current page is marked. */
export function NavTabs({ label, tabs, toHref = (path) => path, isSegmented }: Props) {
  const [currentPath] = useLocation();
  const toCurrent = ({ path, hasSubpages }: Tab) =>
    path === currentPath || (hasSubpages && currentPath.startsWith(`${path}/`)) ? 'page' : undefined;
  return (
    <Flex component="nav" aria-label={label} gap={2} className={isSegmented ? classes.segmented : undefined}>
      {tabs.map((tab) => (
        <AppLink key={tab.path} className={classes.tab} href={toHref(tab.path)} aria-current={toCurrent(tab)}>
          {tab.title}
        </AppLink>
      ))}
    </Flex>
  );
}
