import { Button } from '@mantine/core';
import { IconMapQuestion } from '@tabler/icons-react';
import { Link } from 'wouter';
import { offlineData } from '../lib/environment';
import { clusterPath } from '../lib/page-paths';
import { PageMessage } from './PageMessage';

export const NotFoundPage = ({ message = 'There is no page at this address.' }: { message?: string }) => (
  <PageMessage Icon={IconMapQuestion} title="Not found" message={message}>
    <Button component={Link} href={offlineData ? clusterPath(offlineData.cluster) : '/'} variant="filled">
      {offlineData ? 'Show the overview' : 'Show all clusters'}
    </Button>
  </PageMessage>
);
