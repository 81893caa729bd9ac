import { SimpleGrid, Stack } from '@mantine/core';
import type { PropsWithChildren, ReactNode } from 'react';
import type { Finding } from '../../../shared/domain/report';
import { TimeFrame } from '../../charts/TimeFrame';
import { Panel } from '../../ui/layout/Panel';
import classes from '../../ui/layout/layout.module.css';
import { FindingList } from './FindingList';

type Props = PropsWithChildren<{ findings: Finding[]; hint?: ReactNode; sidePanels: ReactNode }>;

/** Puts the findings and further panels in a sidebar, to the left of the charts or above them in a narrow window. */
export const FindingsLayout = ({ findings, hint, sidePanels, children }: Props) => (
  <SimpleGrid className={classes.columns} spacing="sm">
    <Stack className={classes.sidebar}>
      <Panel title="Findings" hint={hint}>
        <FindingList findings={findings} />
      </Panel>
      {sidePanels}
    </Stack>
    <TimeFrame>{children}</TimeFrame>
  </SimpleGrid>
);
