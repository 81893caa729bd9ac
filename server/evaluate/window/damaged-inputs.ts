// A finding is not proven if the part of its file or archive that is missing could have explained it.
import type { ClusterModel } from '../../../shared/domain/model';
import { CLUSTER_VERSION_KEY } from '../../../shared/domain/object-keys';
import { unfoldSaves } from '../../../shared/domain/repeated-saves';
import type { Finding, InputSummary } from '../../../shared/domain/report';

const isInside = (path: string, archive: InputSummary): boolean => path.startsWith(`${archive.path}/`);

export function limitConfidenceOfDamaged(
  findings: Finding[],
  model: ClusterModel,
  inputs: readonly InputSummary[],
): Finding[] {
  const damaged = inputs.filter((input) => input.damaged);
  // Another capture's copy of an object says nothing about what the damaged one would have shown.
  const hasIntactCopy = (object: string, archive: InputSummary): boolean =>
    unfoldSaves(model.snapshots.get(object) ?? []).some(
      ({ via, path }) => via === 'object' && isInside(path, archive) && damaged.every((cut) => cut.path !== path),
    );
  const couldExcuse = (input: InputSummary, { evidence, needs, object }: Finding): boolean => {
    const isFromArchive = evidence.some(({ path }) => isInside(path, input));
    // The ClusterVersion's history would show whether the trouble came during an install or an update.
    if (isFromArchive && !hasIntactCopy(CLUSTER_VERSION_KEY, input)) return true;
    const isSaidToLast = needs.signal !== 'writes' && needs.signal !== 'notes' && needs.seconds === 0;
    // The record of its end may be missing, unless the object itself was saved in another file.
    const isFromInput = isFromArchive || evidence.some(({ path }) => path === input.path);
    return isFromInput && isSaidToLast && !hasIntactCopy(object, input);
  };
  const couldBeExcused = (finding: Finding): boolean => damaged.some((input) => couldExcuse(input, finding));
  return findings.map((finding) =>
    finding.confidence === 'proven' && couldBeExcused(finding) ? { ...finding, confidence: 'likely' } : finding,
  );
}
