import type { ReactNode } from 'react';
import { AppLink } from '../ui/AppLink';
import { LevelIcon, type Level } from '../ui/LevelIcon';
import classes from './charts.module.css';

type Props = { text: string; title?: string; level?: Level; bold: boolean; href?: string };

/** The name at the left of a lane, with an icon if it has a level. It is a link if it has an address. */
export function LaneLabel({ text, title, level, bold, href }: Props): ReactNode {
  const props = { className: classes.laneLabel, title, style: { fontWeight: bold ? 600 : undefined } };
  const content = (
    <>
      {level ? <LevelIcon level={level} size={13} /> : <span />}
      <span className="truncate">{text}</span>
    </>
  );
  return href ? (
    <AppLink href={href} {...props}>
      {content}
    </AppLink>
  ) : (
    <span {...props}>{content}</span>
  );
}
