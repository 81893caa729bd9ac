// The app's colours, type sizes and defaults for Mantine's components.
import { createTheme } from '@mantine/core';
import { mapValues } from 'es-toolkit';
import { PALETTES } from '../../shared/charts/palette';

/** Mantine's dark scheme takes its greys from this list, the lightest (text) first. */
const DARK_GREYS = ['#e6e8eb', '#c4c9d0', '#a4acb6', '#7b838e', '#4a515b', '#31363e', '#23272e', '#1b1e23'] as const;
const LINE_HEIGHT = '1.45';
const heading = (fontSize: string) => ({ fontSize, lineHeight: LINE_HEIGHT });
const dialog = { defaultProps: { closeButtonProps: { 'aria-label': 'Close' } } };

const theme = createTheme({
  fontFamily: 'Inter, system-ui, sans-serif',
  fontSizes: { xs: '12.5px', sm: '13px', md: '14px' },
  headings: { fontWeight: '650', sizes: { h1: heading('22px'), h2: heading('14px'), h3: heading('14px') } },
  // Mantine's default shades are too light for white text to have enough contrast.
  primaryShade: 8,
  colors: { dark: [...DARK_GREYS, '#16191d', '#121418'] },
  defaultRadius: 6,
  respectReducedMotion: true,
  components: {
    Button: { defaultProps: { size: 'xs', variant: 'default' } },
    Drawer: dialog,
    DrawerTitle: { defaultProps: { fw: 600 } },
    EmptyState: { defaultProps: { size: 'sm', px: 'md', py: 24 } },
    Group: { defaultProps: { gap: '6px 8px' } },
    Modal: dialog,
    ModalTitle: { defaultProps: { fw: 600 } },
    Stack: { defaultProps: { gap: 'sm' } },
    Table: {
      defaultProps: { verticalSpacing: 6, borderColor: 'var(--grid)', highlightOnHoverColor: 'var(--backdrop)' },
      styles: { th: { color: 'var(--dim)', fontSize: 12, whiteSpace: 'nowrap' }, td: { verticalAlign: 'top' } },
    },
    Text: { defaultProps: { inherit: true } },
    Textarea: { styles: { input: { fontFamily: 'var(--mantine-font-family-monospace)', fontSize: 12 } } },
    Title: { styles: { root: { overflowWrap: 'anywhere' } } },
  },
});

/** The colours that only pages use. `backdrop` lies behind the panels; `clearCell` is a paler `clear` for the heat map. */
const PAGE_COLOURS = {
  backdrop: { light: '#f4f5f7', dark: '#121418' },
  link: { light: '#1560a8', dark: '#74b6f7' },
  critical: { light: '#c22525', dark: '#ff8787' },
  warning: { light: '#b35900', dark: '#ffb057' },
  clear: { light: '#237a37', dark: '#69db7c' },
  clearCell: { light: '#69b981', dark: '#3f8a57' },
  objectFinding: { light: '#862e9c', dark: '#e599f7' },
};

/** Each colour becomes a CSS variable of its name, such as `--link`, `--Degraded` or `--series0`. */
function buildCssVariables(scheme: 'light' | 'dark'): Record<string, string> {
  const { series, ...chartColours } = PALETTES[scheme];
  const colours = { ...chartColours, ...mapValues(PAGE_COLOURS, (colour) => colour[scheme]) };
  return {
    ...Object.fromEntries(Object.entries(colours).map(([name, colour]) => [`--${name}`, colour])),
    ...Object.fromEntries(series.map((colour, index) => [`--series${index}`, colour])),
    '--mantine-color-body': colours.page,
    '--mantine-color-text': colours.text,
    '--mantine-color-bright': colours.text,
    '--mantine-color-dimmed': colours.dim,
    '--mantine-color-placeholder': colours.dim,
    '--mantine-color-default': colours.page,
    '--mantine-color-default-border': colours.hatch,
  };
}

export const THEME_SETTINGS = {
  theme,
  defaultColorScheme: 'auto',
  cssVariablesResolver: () => ({ variables: {}, light: buildCssVariables('light'), dark: buildCssVariables('dark') }),
} as const;
