import { isBugUrl } from '../../shared/domain/bug-reference';
import { ExternalLink } from './ExternalLink';

/** The bug of a known issue. A URL is a link, which `label` can shorten. An issue key is only text. */
export function BugLink({ bug, label }: { bug: string; label?: string }) {
  if (isBugUrl(bug)) return <ExternalLink href={bug}>{label ?? bug.replace(/^https:\/\//, '')}</ExternalLink>;
  return <span>{label ? `${label}: ${bug}` : bug}</span>;
}
