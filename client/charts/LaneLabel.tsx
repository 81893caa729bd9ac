import { AppLink } from '../ui/AppLink';
import { LevelIcon, type Level } from '../ui/LevelIcon';
import classes from './charts.module.css';

type Props = { text: string; title?: string; level?: Level; bold: boolean; href?: string };

/** The name at the left of a lane, with an icon if it has a level. It is a link if it has an address. */
export function LaneLabel({ text, title, level, bold, href }: Props) {
  const Label = href ? AppLink : 'span';
  return (
    <Label className={classes.laneLabel} href={href as string} title={title} style={{ fontWeight: bold ? 600 : 400 }}>
      {level ? <LevelIcon level={level} size={13} /> : <span />}
      <span className="truncate">{text}</span>
    </Label>
  );
}
