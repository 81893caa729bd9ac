// Decides which of one resource's watch events are worth storing, and finds the objects that a list no longer has.
import type { Fact } from '../../../shared/domain/facts';
import { objectKey } from '../../../shared/domain/object-keys';
import { hash } from '../../../shared/lib/hash';
import { asObject, asString, type JsonObject } from '../../../shared/lib/json-values';
import { readObject } from '../../read/kube/kube-object';
import { ReadContext } from '../../read/read-context';
import type { OperatorNamespaces } from './operator-namespaces';
import type { WatchedResource } from './watched-resources';

export type WatchEvent = { type: string; object: JsonObject };

/** These differ between two versions of an object even if nothing about its health or its owners does. */
const VERSION_PROPERTIES = { order: 0, latest: 0, generation: 0 };

/** The reader itself says what would be stored of an object, so no second list of fields has to follow it. */
function readFacts(object: JsonObject): Fact[] {
  const facts: Fact[] = [];
  const sink = { fact: (fact: Fact) => facts.push(fact), write: () => undefined, fields: () => undefined };
  readObject(object, 1, new ReadContext('', sink, { live: true }), { incomplete: false });
  return facts;
}

export class ChangeFilter {
  /** By key, the hash of each object's last stored facts. It is null for one that the current list has yet to show. */
  private hashes = new Map<string, number | null>();

  constructor(
    private readonly resource: WatchedResource,
    private readonly namespaces: OperatorNamespaces,
  ) {}

  /** A list stores every object again, which shows that it is still as it was. `stored` are those not known as deleted. */
  beginList(stored: readonly string[]): void {
    this.hashes = new Map(stored.map((key) => [key, null]));
  }

  /** Returns the keys of the stored objects that the list lacked. */
  endList(): string[] {
    const missing = [...this.hashes].flatMap(([key, known]) => (known === null ? key : []));
    for (const key of missing) this.forget(key);
    return missing;
  }

  /** Returns whether the event must be stored, and from then on takes it as stored. */
  accept({ type, object }: WatchEvent): boolean {
    const { resource, keepsEveryVersion, isLimitedToOperatorNamespaces } = this.resource;
    const metadata = asObject(object.metadata);
    const namespace = asString(metadata.namespace);
    const key = objectKey(resource, namespace, asString(metadata.name));
    // An object that was once stored is followed until it is deleted, since its status is taken to hold until then.
    if (isLimitedToOperatorNamespaces && !this.namespaces.includes(namespace) && !this.hashes.has(key)) return false;
    if (type === 'DELETED') {
      this.forget(key);
      return true;
    }
    const facts = readFacts(object);
    const snapshot = facts.find((fact) => fact.kind === 'snapshot');
    this.namespaces.update(key, snapshot);
    const current = hash(JSON.stringify(facts.map((fact) => ({ ...fact, ...VERSION_PROPERTIES }))));
    const hasChanged = this.hashes.get(key) !== current;
    this.hashes.set(key, current);
    return hasChanged || Boolean(keepsEveryVersion);
  }

  private forget(key: string): void {
    this.hashes.delete(key);
    this.namespaces.update(key);
  }
}
