import { Flex } from '@mantine/core';
import { useLocation } from 'wouter';
import { AppLink } from '../AppLink';
import classes from './layout.module.css';

type Props = {
  label: string;
  tabs: { path: string; title: string }[];
  toHref?: (path: string) => string;
  isSegmented?: boolean;
};

/** A row of links to pages, in which the current page is marked. */
export function NavTabs({ label, tabs, toHref = (path) => path, isSegmented }: Props) {
  const [currentPath] = useLocation();
  const toCurrent = (path: string) => (path === currentPath ? 'page' : undefined);
  return (
    <Flex component="nav" aria-label={label} gap={2} className={isSegmented ? classes.segmented : undefined}>
      {tabs.map(({ path, title }) => (
        <AppLink key={path} className={classes.tab} href={toHref(path)} aria-current={toCurrent(path)}>
          {title}
        </AppLink>
      ))}
    </Flex>
  );
}
