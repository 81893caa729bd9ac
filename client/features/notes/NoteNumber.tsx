import { Badge } from '@mantine/core';

const NUMBER_SIZE = { size: 'xs', miw: 16, w: 'max-content', px: 2 };

/** The number by which a note's line in a chart is matched with its text. */
export const NoteNumber = Badge.withProps({ ...NUMBER_SIZE, fz: 10.5, bg: 'var(--text)', c: 'var(--page)' });
