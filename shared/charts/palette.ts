// The colours of the charts, for the pages and the exported pictures alike.

/** A condition's type names the colour of its bad status. */
const STATUS = { Available: '#e03131', Degraded: '#f08c00', Progressing: '#339af0', unknown: '#9775fa' };
/** The top writers get the `series` colours, and all others together get `other`. */
const WRITERS = {
  other: '#9aa3ad',
  series: ['#3d7fd9', '#12a594', '#9b6bd6', '#d9a012', '#d6609b', '#6f9e2e', '#4db6e2', '#b5764a'],
};
/** `dim` is for secondary text, `fine` for healthy time, and `hatch` for time without data. */
const BASE = {
  light: { page: '#ffffff', text: '#1a1d21', dim: '#565e68', grid: '#e3e6ea', fine: '#dcefe2', hatch: '#c4c9d0' },
  dark: { page: '#1b1e23', text: '#e6e8eb', dim: '#a4acb6', grid: '#31363e', fine: '#22382c', hatch: '#4a515b' },
};
const VERSIONS = {
  light: { old: '#dfe3e8', target: '#bfe5cb', missing: '#ffc2c2', lagging: '#ffd9a0' },
  dark: { old: '#383e47', target: '#25573a', missing: '#7d2a2a', lagging: '#70480f' },
};

export const PALETTES = {
  light: { ...STATUS, ...WRITERS, ...BASE.light, ...VERSIONS.light },
  dark: { ...STATUS, ...WRITERS, ...BASE.dark, ...VERSIONS.dark, Available: '#ff5c5c' },
};
export type Palette = (typeof PALETTES)['light'];
