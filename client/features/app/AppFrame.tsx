import { ActionIcon, Box, Flex, Text, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { IconMoon, IconSun } from '@tabler/icons-react';
import type { PropsWithChildren } from 'react';
import { offlineData } from '../../lib/environment';
import { clusterPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';
import { SignOutButton } from '../../ui/buttons/SignOutButton';
import { NavTabs } from '../../ui/layout/NavTabs';
import { DIVIDER } from '../../ui/layout/Panel';
import { SearchField } from '../search/SearchField';

const TABS = [
  { path: '/', title: 'Clusters' },
  { path: '/fleet', title: 'Fleet', hasSubpages: true },
  { path: '/compare', title: 'Compare' },
];
const SIDE_PADDING = { base: 10, xs: 20 };
const BRAND_STYLE = { display: 'flex', alignItems: 'center', gap: 8, color: 'inherit', fontSize: 15, fontWeight: 650 };

/** The bar at the top of every page, with the page below it. */
export function AppFrame({ children }: PropsWithChildren) {
  const { toggleColorScheme } = useMantineColorScheme();
  const isDark = useComputedColorScheme('light', { getInitialValueInEffect: false }) === 'dark';
  const toggleLabel = `Use the ${isDark ? 'light' : 'dark'} theme`;
  return (
    <>
      <Box component="header" px={SIDE_PADDING} bg="var(--page)" style={{ borderBottom: DIVIDER }}>
        <Flex align="center" gap={{ base: 8, xs: 24 }} h={45}>
          <AppLink
            href={offlineData ? clusterPath(offlineData.cluster) : '/'}
            style={BRAND_STYLE}
            aria-label="Flapscope"
          >
            <svg viewBox="0 0 24 24" width="24" height="24" aria-hidden>
              <rect width="24" height="24" rx="6" fill="#1864ab" />
              <path d="M4 8h4v8h4V8h3v8h5" fill="none" stroke="white" strokeWidth="2" strokeLinejoin="round" />
            </svg>
            <Box component="span" visibleFrom="xs">
              Flapscope
            </Box>
          </AppLink>
          {offlineData ? <Text c="dimmed">Exported file</Text> : <NavTabs label="Main" tabs={TABS} />}
          <Flex flex={1} justify="end" align="center" gap={{ base: 0, xs: 8 }}>
            <SearchField />
            <ActionIcon variant="subtle" color="gray" aria-label={toggleLabel} onClick={toggleColorScheme}>
              {isDark ? <IconSun size={18} /> : <IconMoon size={18} />}
            </ActionIcon>
            <SignOutButton />
          </Flex>
        </Flex>
      </Box>
      <Flex component="main" direction="column" gap={{ base: 8, xs: 12 }} px={SIDE_PADDING} pt="sm" pb={48}>
        {children}
      </Flex>
    </>
  );
}
