const series = ['#3d7fd9', '#12a594', '#9b6bd6', '#d9a012', '#d6609b', '#6f9e2e', '#4db6e2', '#b5764a'];
const signals = {
  Available: '#e03131',
  Degraded: '#f08c00',
  Progressing: '#339af0',
  unknown: '#9775fa',
  other: '#9aa3ad',
  series,
};
export const PALETTES = {
  light: {
    ...signals,
    page: '#ffffff',
    text: '#1a1d21',
    dim: '#565e68',
    grid: '#e3e6ea',
    fine: '#dcefe2',
    hatch: '#c4c9d0',
    old: '#dfe3e8',
    target: '#bfe5cb',
    missing: '#ffc2c2',
    lagging: '#ffd9a0',
  },
  dark: {
    ...signals,
    Available: '#ff5c5c',
    page: '#1b1e23',
    text: '#e6e8eb',
    dim: '#a4acb6',
    grid: '#31363e',
    fine: '#22382c',
    hatch: '#4a515b',
    old: '#383e47',
    target: '#25573a',
    missing: '#7d2a2a',
    lagging: '#70480f',
  },
};
export type Palette = (typeof PALETTES)['light'];
