import { ActionIcon, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { IconMoon, IconSun } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { offline } from '../lib/place';
import { Go } from './parts';

const PAGES = [
  ['/', 'Clusters'],
  ['/fleet', 'Fleet'],
  ['/compare', 'Compare'],
] as const;

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const [path] = useLocation();
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme('light', { getInitialValueInEffect: false }) === 'dark' ? 'light' : 'dark';
  return (
    <>
      <header className="top">
        <Go href={offline ? `/clusters/${offline.cluster}` : '/'} className="brand">
          <svg viewBox="0 0 24 24" width="24" height="24" aria-hidden>
            <rect width="24" height="24" rx="6" fill="#1864ab" />
            <path d="M4 8h4v8h4V8h3v8h5" fill="none" stroke="white" strokeWidth="2" strokeLinejoin="round" />
          </svg>
          Flapscope
        </Go>
        <nav aria-label="Main" className="tabs">
          {offline ? (
            <span className="dim">Exported file</span>
          ) : (
            PAGES.map(([href, title]) => (
              <Go key={href} href={href} aria-current={path === href ? 'page' : undefined}>
                {title}
              </Go>
            ))
          )}
        </nav>
        <ActionIcon
          variant="subtle"
          color="gray"
          aria-label={`Use the ${other} theme`}
          onClick={() => setColorScheme(other)}
        >
          {other === 'dark' ? <IconMoon size={18} /> : <IconSun size={18} />}
        </ActionIcon>
      </header>
      <main>{children}</main>
    </>
  );
}
