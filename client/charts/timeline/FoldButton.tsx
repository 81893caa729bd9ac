// A row's name that stands for several rows, and shows or hides them.
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import { xor } from 'es-toolkit';
import type { PropsWithChildren } from 'react';
import { useUrlState } from '../../lib/url-state';
import classes from './timeline.module.css';

export type Fold = { isUnfolded: boolean; toggle: () => void };

/** Whether the group of rows of this name is unfolded. The URL holds that, so a link shows the same rows. */
export function useFold(group: string): Fold {
  const url = useUrlState();
  const groups = url.params.unfold?.split(' ') ?? [];
  return { isUnfolded: groups.includes(group), toggle: () => url.replace({ unfold: xor(groups, [group]).join(' ') }) };
}

export function FoldButton({ fold: { isUnfolded, toggle }, children }: PropsWithChildren<{ fold: Fold }>) {
  const Chevron = isUnfolded ? IconChevronDown : IconChevronRight;
  return (
    <button type="button" className={classes.rowName} aria-expanded={isUnfolded} onClick={toggle}>
      <Chevron size={15} aria-hidden />
      <div>{children}</div>
    </button>
  );
}
