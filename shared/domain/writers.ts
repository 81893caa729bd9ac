export interface Writer {
  user: string;
  manager: string;
}

export const writerKey = ({ user, manager }: Writer): string => `${user}\n${manager}`;

/**
 * A manager's name says most, unless it is the one that all of Kubernetes' own controllers share. A service account's
 * namespace says what `default` does not.
 */
export const writerName = ({ user, manager }: Writer): string =>
  (manager === 'kube-controller-manager' && /^system:serviceaccount:kube-system:(.+)/.exec(user)?.[1]) ||
  manager ||
  user.replace(/^system:serviceaccount:/, '') ||
  'an unknown writer';

/** Names that tell the given writers apart, also where they share a manager. */
export function distinctWriterNames(writers: readonly Writer[]): string[] {
  const names = writers.map(writerName);
  return writers.map((writer, index) =>
    names.some((name, other) => other !== index && name === names[index])
      ? writerName({ ...writer, manager: '' })
      : writerName(writer),
  );
}
