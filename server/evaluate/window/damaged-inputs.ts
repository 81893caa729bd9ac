// A finding is not proven if the part of its file or archive that is missing could have explained it.
import type { ClusterModel } from '../../../shared/domain/model';
import type { Finding, InputSummary } from '../../../shared/domain/report';

const isInside = (path: string, archive: InputSummary): boolean => path.startsWith(`${archive.path}/`);

export function limitConfidenceOfDamaged(
  findings: Finding[],
  model: ClusterModel,
  inputs: readonly InputSummary[],
): Finding[] {
  const damaged = inputs.filter((input) => input.damaged);
  const lacksHistory = !model.clusterVersion?.history.length;
  const couldBeExcused = ({ evidence, needs, object }: Finding): boolean => {
    const isFromArchive = damaged.some((input) => evidence.some(({ path }) => isInside(path, input)));
    // The ClusterVersion's history would show whether the trouble came during an install or an update.
    if (isFromArchive && lacksHistory) return true;
    const isFromFile = damaged.some((input) => evidence.some(({ path }) => path === input.path));
    const isSaidToLast = needs.signal !== 'writes' && needs.signal !== 'notes' && needs.seconds === 0;
    // The record of its end may be missing, unless the object itself was saved in another file.
    const savedIn = model.snapshots.get(object)?.findLast(({ via }) => via === 'object')?.path;
    const hasIntactObject = savedIn !== undefined && damaged.every(({ path }) => path !== savedIn);
    return (isFromArchive || isFromFile) && isSaidToLast && !hasIntactObject;
  };
  return findings.map((finding) =>
    finding.confidence === 'proven' && couldBeExcused(finding) ? { ...finding, confidence: 'likely' } : finding,
  );
}
