import { useState } from 'react';
import type { BriefFinding, Incident } from '../../../shared/domain/report';
import { formatCount } from '../../../shared/format/values';
import { useCluster } from '../../lib/cluster-context';
import { FoldNotice } from '../../ui/FoldNotice';
import { PLAIN_LIST } from './EvidenceList';
import { FindingItem } from './FindingItem';

const MAX_INITIAL_FINDINGS = 6;

/** `opensFirst` shows the facts of the first finding without its being selected. */
type Props = { findings: BriefFinding[]; incident?: Incident; opensFirst?: boolean };

export function FindingList({ findings, incident, opensFirst }: Props) {
  const { selectedFinding } = useCluster();
  const [isUnfolded, setIsUnfolded] = useState(false);
  const initial = findings.filter((finding, index) => index < MAX_INITIAL_FINDINGS || finding === selectedFinding);
  const folded = initial.length < findings.length ? [formatCount(findings.length - initial.length, 'finding')] : [];
  return (
    <>
      <ul style={PLAIN_LIST}>
        {(isUnfolded ? findings : initial).map((finding) => (
          <FindingItem
            key={finding.id}
            finding={finding}
            incident={incident}
            isLead={opensFirst && finding === findings[0]}
          />
        ))}
      </ul>
      <FoldNotice folded={folded} isUnfolded={isUnfolded} onToggle={() => setIsUnfolded(!isUnfolded)} />
    </>
  );
}
