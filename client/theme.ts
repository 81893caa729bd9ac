import { createTheme, type CSSVariablesResolver } from '@mantine/core';
import { PALETTES, type Palette } from '../shared/charts/palette';

export const theme = createTheme({
  fontFamily: 'Inter, system-ui, sans-serif',
  primaryColor: 'blue',
  // Mantine's default shades are too light for white text to pass the contrast rule.
  primaryShade: 8,
  colors: {
    dark: [
      '#e6e8eb',
      '#c4c9d0',
      '#a4acb6',
      '#7b838e',
      '#4a515b',
      '#31363e',
      '#23272e',
      '#1b1e23',
      '#16191d',
      '#121418',
    ],
  },
  defaultRadius: 6,
  fontSizes: { xs: '12.5px', sm: '13px', md: '14px' },
  respectReducedMotion: true,
});

function variablesOf({ series, ...colours }: Palette): Record<string, string> {
  return {
    ...Object.fromEntries(
      [...Object.entries(colours), ...series.map((colour, index) => [`series${index}`, colour])].map(
        ([name, colour]) => [`--${name}`, colour],
      ),
    ),
    '--mantine-color-body': colours.page,
    '--mantine-color-text': colours.text,
    '--mantine-color-dimmed': colours.dim,
    '--mantine-color-placeholder': colours.dim,
    '--mantine-color-default': colours.page,
    '--mantine-color-default-border': colours.hatch,
  };
}

/** The charts' colours are those of the pictures that the server draws. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: variablesOf(PALETTES.light),
  dark: variablesOf(PALETTES.dark),
});
