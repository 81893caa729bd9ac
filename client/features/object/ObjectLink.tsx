import { subjectName } from '../../../shared/domain/object-keys';
import { useCluster } from '../../lib/cluster-context';
import { objectPath } from '../../lib/page-paths';
import { AppLink } from '../../ui/AppLink';

/** A link to an object's page, with the object's name as its text. */
export function ObjectLink({ objectKey }: { objectKey: string }) {
  const { cluster, url } = useCluster();
  const href = url.href(objectPath(cluster, objectKey));
  return (
    <AppLink className="message" href={href}>
      {subjectName(objectKey)}
    </AppLink>
  );
}
