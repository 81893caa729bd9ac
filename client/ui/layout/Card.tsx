import { Paper } from '@mantine/core';
import { DIVIDER } from './Panel';

/** The surface of a panel, for content that needs no title. */
export const Card = Paper.withProps({ bd: DIVIDER, radius: 10 });
