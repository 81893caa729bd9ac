import { SimpleGrid } from '@mantine/core';

/** Puts two children side by side, or one above the other on a phone. */
export const TwoColumns = SimpleGrid.withProps({ cols: { base: 1, sm: 2 } });
