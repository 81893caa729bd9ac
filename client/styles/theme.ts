// The app's colours, type sizes and defaults for Mantine's components.
import { createTheme, defaultVariantColorsResolver, type VariantColorsResolver } from '@mantine/core';
import { PALETTES, TONES } from '../../shared/charts/palette';

/** Mantine's dark scheme takes its greys from this list, the lightest (text) first. */
const DARK_GREYS = ['#edf0f5', '#c6cdd8', '#959fae', '#7b8595', '#414a59', '#282e39', '#1d222b', '#151920'] as const;
const heading = (fontSize: number, lineHeight: number) => ({
  fontSize: `${fontSize}px`,
  lineHeight: `${lineHeight}px`,
});
const dialog = { defaultProps: { closeButtonProps: { 'aria-label': 'Close' } } };
/** As a `header`, it would be a second banner landmark of the page. */
const dialogHeader = { defaultProps: { component: 'div' } };

/** Colour means a state, so the main button of a page has the colour of text. */
const MAIN_BUTTON = { background: 'var(--text)', hover: 'var(--dim)', color: 'var(--page)', border: 'none' };
const chooseVariantColours: VariantColorsResolver = (input) =>
  input.variant === 'filled' && input.color === input.theme.primaryColor
    ? MAIN_BUTTON
    : defaultVariantColorsResolver(input);

const theme = createTheme({
  fontFamily: 'Inter, system-ui, sans-serif',
  fontSizes: { xs: '12px', sm: '13px', md: '13px', lg: '14px' },
  headings: { fontWeight: '650', sizes: { h1: heading(20, 26), h2: heading(14, 20), h3: heading(13, 20) } },
  // Mantine's default shades are too light for white text to have enough contrast.
  primaryShade: 8,
  colors: { dark: [...DARK_GREYS, '#11141a', '#0d1015'] },
  defaultRadius: 6,
  respectReducedMotion: true,
  variantColorResolver: chooseVariantColours,
  components: {
    Button: { defaultProps: { size: 'xs', variant: 'default' } },
    Drawer: dialog,
    DrawerHeader: dialogHeader,
    DrawerTitle: { defaultProps: { fw: 600, fz: 'lg' } },
    EmptyState: { defaultProps: { size: 'sm', px: 'md', py: 24 } },
    Group: { defaultProps: { gap: '6px 8px' } },
    Modal: dialog,
    ModalHeader: dialogHeader,
    ModalTitle: { defaultProps: { fw: 600, fz: 'lg' } },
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

/** Each colour becomes a CSS variable of its name, such as `--link`, or `--degraded-fill` for a part of a tone. */
function buildCssVariables(scheme: 'light' | 'dark'): Record<string, string> {
  const colours = PALETTES[scheme];
  const toneColours = Object.entries(TONES[scheme]).flatMap(([tone, parts]) =>
    Object.entries(parts).map(([part, colour]) => [`${tone}-${part}`, colour] as const),
  );
  const namedColours = [...Object.entries(colours), ...toneColours];
  return {
    ...Object.fromEntries(namedColours.map(([name, colour]) => [`--${name}`, colour])),
    '--mantine-color-body': colours.page,
    '--mantine-color-text': colours.text,
    '--mantine-color-bright': colours.text,
    '--mantine-color-error': colours.critical,
    '--mantine-color-dimmed': colours.dim,
    '--mantine-color-placeholder': colours.dim,
    '--mantine-color-default': colours.page,
    '--mantine-color-default-hover': colours.band,
    '--mantine-color-default-color': colours.text,
    '--mantine-color-default-border': colours.outline,
  };
}

export const THEME_SETTINGS = {
  theme,
  defaultColorScheme: 'auto',
  cssVariablesResolver: () => ({ variables: {}, light: buildCssVariables('light'), dark: buildCssVariables('dark') }),
} as const;
