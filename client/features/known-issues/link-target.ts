import type { KnownIssue } from '../../../shared/api/known-issues';

/** The findings that a bug is linked to. */
export interface LinkTarget {
  kind: string;
  /** The pattern that a new known issue gets. */
  subject: string;
  /** Whether an existing known issue is about these findings. */
  isAbout: (issue: KnownIssue) => boolean;
  /** A reason to which the user may limit the known issue, with the label of that choice. */
  limit?: { reason: string; label: string };
}
