import type { ComponentProps, ReactNode } from 'react';
import { LEVEL_STYLES, type Level } from './LevelIcon';
import classes from './layout/layout.module.css';

type Props = ComponentProps<'span'> & { level?: Level; icon?: ReactNode };

/** A short status in a pill: outlined, or tinted with the colour of its level. */
export function Tag({ level, icon, children, ...rest }: Props) {
  const style = level && { color: LEVEL_STYLES[level].color };
  return (
    <span className={classes.tag} data-level={level} style={style} {...rest}>
      {icon}
      {children}
    </span>
  );
}
