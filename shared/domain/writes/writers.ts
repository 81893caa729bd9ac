import { uniq } from 'es-toolkit';

/** Who made a write: the authenticated user, and the field manager or program. Either may be empty. */
export interface Writer {
  user: string;
  manager: string;
}

export const writerKey = ({ user, manager }: Writer): string => `${user}\n${manager}`;

/** The manager is the most telling name. A service account keeps its namespace, since `default` alone says nothing. */
export function writerName({ user, manager }: Writer): string {
  // Kubernetes' own controllers all share one manager, but each has its own service account.
  const controller = manager === 'kube-controller-manager' && /^system:serviceaccount:kube-system:(.+)/.exec(user)?.[1];
  return controller || manager || user.replace(/^system:serviceaccount:/, '') || 'an unknown writer';
}

/** Names each writer. Writers that would get the same name are named by their user instead. */
export function distinctWriterNames(writers: readonly Writer[]): string[] {
  const names = writers.map(writerName);
  const isAmbiguous = (name: string): boolean => names.indexOf(name) !== names.lastIndexOf(name);
  return writers.map((writer) => writerName(isAmbiguous(writerName(writer)) ? { ...writer, manager: '' } : writer));
}

/** The name under which a writer's rate is shown. */
export const managerOrUser = ({ manager, user }: Writer): string => manager || user;

export const isActor = ({ user, manager }: Writer, actors: readonly string[]): boolean =>
  actors.includes(user || manager);

/** A finding's `actors`: user names where an audit log gives them, and otherwise the names of managers. */
export const listActors = (writers: readonly Writer[]): string[] =>
  uniq(writers.map(({ user, manager }) => user || manager));
