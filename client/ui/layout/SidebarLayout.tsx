import { SimpleGrid, Stack } from '@mantine/core';
import classes from './layout.module.css';

/** Puts its first child, a Sidebar, to the left of its second, or above it in a narrow window. */
export const SidebarLayout = SimpleGrid.withProps({ className: classes.columns, spacing: 'sm' });
export const Sidebar = Stack.withProps({ className: classes.sidebar });
