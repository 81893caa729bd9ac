// Links a bug to a finding from a cluster's page.
import { Modal, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { KnownIssue } from '../../../shared/api/known-issues';
import {
  coversReason,
  createSubjectCheck,
  listReasonsToCover,
  toPlainText,
  toSubjectPattern,
} from '../../../shared/domain/known-issue-matching';
import type { Finding, Incident } from '../../../shared/domain/report';
import { useApi, useMayChangeData } from '../../lib/api-client';
import { KNOWN_ISSUES_PATH } from '../../lib/page-paths';
import { useUrlState } from '../../lib/url-state';
import { AppLink } from '../../ui/AppLink';
import { CompactButton } from '../../ui/buttons/CompactButton';
import { BugLinks } from './BugLinks';

function DialogContent({ finding }: { finding: Finding }) {
  const query = useApi('knownIssues');
  const { kind, reasons } = finding;
  const subject = toSubjectPattern(finding);
  // A finding is known only if each of its reasons is, so a limit to one of several would leave it as it is.
  const reason = reasons.length === 1 ? reasons[0] : undefined;
  const limit = reason ? { reason, label: `Only with the reason ${reason}` } : undefined;
  const hasSubject = createSubjectCheck(finding);
  const isAbout = (issue: KnownIssue): boolean =>
    hasSubject(issue) && listReasonsToCover(finding).some((own) => coversReason(issue, own));
  return (
    <Stack gap={12}>
      <Text style={{ overflowWrap: 'anywhere' }}>
        A bug makes <strong>{kind}</strong> on <strong>{toPlainText(subject)}</strong> a{' '}
        <AppLink href={KNOWN_ISSUES_PATH}>known issue</AppLink> in every cluster. It then counts in no verdict and fires
        no alert.
      </Text>
      <BugLinks query={query} target={{ kind, subject, isAbout, limit }} />
    </Stack>
  );
}

export function LinkBugButton({ finding, incident }: { finding: Finding; incident?: Incident }) {
  const url = useUrlState();
  const [isOpen, dialog] = useDisclosure();
  if (!useMayChangeData({ needs: 'admin' })) return null;
  const open = (): void => {
    // A page opens on the first incident that is not known, so it would otherwise leave this one once it is linked.
    if (incident) url.replace({ incident: incident.id });
    dialog.open();
  };
  return (
    <>
      <CompactButton onClick={open}>{finding.known ? 'Linked bug' : 'Link a bug'}</CompactButton>
      <Modal opened={isOpen} onClose={dialog.close} size="md" title="Link a bug">
        <DialogContent finding={finding} />
      </Modal>
    </>
  );
}
