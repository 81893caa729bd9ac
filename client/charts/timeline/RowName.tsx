import type { ReactNode } from 'react';
import { AppLink } from '../../ui/AppLink';
import classes from './timeline.module.css';

type Props = { text: string; href?: string; title?: string; icon?: ReactNode; tag?: ReactNode; detail?: ReactNode };

/** What a row is about, with a smaller `detail` under it. A long name wraps, since names often differ only at the end. */
export const RowName = ({ text, href, title, icon, tag, detail }: Props) => (
  <div className={classes.rowName}>
    <span>{icon}</span>
    <div>
      {href ? (
        <AppLink href={href} title={title}>
          {text}
        </AppLink>
      ) : (
        <span title={title}>{text}</span>
      )}{' '}
      {tag}
      {detail && <small>{detail}</small>}
    </div>
  </div>
);
