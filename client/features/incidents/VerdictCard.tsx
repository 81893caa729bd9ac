import { Group } from '@mantine/core';
import type { ComponentProps, ReactNode } from 'react';
import type { Verdict } from '../../../shared/domain/report';
import { VERDICT_LABELS } from '../../../shared/format/report-text';
import { LevelIcon } from '../../ui/LevelIcon';
import { Tag } from '../../ui/Tag';
import classes from './incidents.module.css';

/** A longer title is set smaller, so that the next step stays on the first screen. */
const MAX_LARGE_TITLE_CHARS = 75;

type Props = ComponentProps<'section'> & {
  level: Verdict['level'];
  title: string;
  tags?: ReactNode;
  subtitle?: string;
};

/** The card that leads a cluster's page, with the colour of its level along the top. */
export const VerdictCard = ({ level, title, tags, subtitle, children, ...rest }: Props) => (
  <section className={classes.card} data-verdict={level} {...rest}>
    <header>
      <Group gap={6}>
        <Tag
          level={level}
          icon={
            <span aria-hidden style={{ display: 'flex' }}>
              <LevelIcon level={level} size={14} />
            </span>
          }
        >
          {VERDICT_LABELS[level]}
        </Tag>
        {tags}
      </Group>
      <h2 data-long={title.length > MAX_LARGE_TITLE_CHARS} tabIndex={-1}>
        {title}
      </h2>
      {subtitle && <p>{subtitle}</p>}
    </header>
    {children}
  </section>
);
