// What the bodies so far show of one object, and what the patch that is being applied changes in it.
import type { LeafText } from '../facts';
import {
  ABSENT,
  UNKNOWN,
  describeHiddenValue,
  hashLeaf,
  hashName,
  listLeaves,
  splitLeaf,
  suggestsSecret,
} from '../writes/body-shapes';
import type { ListLayout } from './body-layout';

/** Whether `name` is a field of the object or list at `path`. */
export const isInside = (name: string, path: string): boolean =>
  path === '' || name.startsWith(`${path}.`) || name.startsWith(`${path}[`);

const KEY_OF_MAP = /(?:^|\.)(?:labels|annotations|matchLabels|nodeSelector|selector|data)\./;

/** Keys of these maps have dots of their own, so the label `app.kubernetes.io/name` only seems to be inside `app`. */
export const mayHaveFieldsInside = (name: string): boolean => !KEY_OF_MAP.test(name);

/** The stored text of one object's leaves, and the text of those that patches turn out to write. */
export class LeafTexts {
  readonly byLeaf: Map<string, LeafText>;
  /** Field names by their hash. */
  readonly names: Map<string, string>;

  constructor(texts: readonly LeafText[]) {
    this.byLeaf = new Map(texts.map((text) => [text.leaf, text]));
    this.names = new Map(texts.map(({ leaf, name }) => [splitLeaf(leaf)[0], name]));
  }

  /** Returns undefined if the value was cut, hidden or not kept. */
  findExactValue(leaf: string): string | undefined {
    const text = this.byLeaf.get(leaf);
    return text && hashLeaf(text.name, text.value) === leaf ? text.value : undefined;
  }

  add(name: string, leaf: string, value: string | undefined): void {
    this.names.set(splitLeaf(leaf)[0], name);
    if (value === undefined || this.byLeaf.has(leaf)) return;
    this.byLeaf.set(leaf, { leaf, name, value: suggestsSecret(name) ? describeHiddenValue(leaf) : value });
  }
}

export class KnownObject {
  /** The names of each list's items, or null if the list has changed in a way that no body shows. */
  readonly lists = new Map<string, string[] | null>();
  /** The paths that a patch has written an object or a list to. */
  readonly branches = new Set<string>();
  /** The fields that go by a JSON patch's pointer, because no body shows the names of the items. */
  readonly fieldsByIndex = new Set<string>();
  sawWholeBody = false;
  /** Value hashes by name hash, of the fields that exist or may exist. */
  private values = new Map<string, string>();
  private readonly written = new Map<string, string>();

  constructor(
    readonly texts: LeafTexts,
    /** Whether any write to the object, earlier or later, has a whole body. */
    readonly hasWholeBodies: boolean,
  ) {}

  replaceBody(fieldLeaves: string, lists: readonly ListLayout[]): void {
    this.values = new Map(listLeaves(fieldLeaves).map(splitLeaf));
    this.lists.clear();
    for (const { path, names } of lists) this.lists.set(path, names);
    this.sawWholeBody = true;
  }

  /** Returns the hash of the field's value. */
  getValue(name: string): string | undefined {
    const value = this.values.get(hashName(name));
    return value === ABSENT ? undefined : value;
  }

  hasValueAnywhere(valueHash: string): boolean {
    return [...this.values.values()].includes(valueHash);
  }

  listFieldsInside(path: string): string[] {
    const names = [...this.values.keys()].flatMap((field) => this.texts.names.get(field) ?? []);
    return names.filter((name) => isInside(name, path));
  }

  writeLeaf(leaf: string): void {
    const [field, value] = splitLeaf(leaf);
    this.written.set(field, value);
    if (value === ABSENT) this.values.delete(field);
    else this.values.set(field, value);
  }

  /** Writes the value of a stored leaf to the field `name`. */
  copyValue(name: string, storedLeaf: string): void {
    const leaf = hashName(name) + splitLeaf(storedLeaf)[1];
    this.texts.add(name, leaf, this.texts.byLeaf.get(storedLeaf)?.value);
    this.writeLeaf(leaf);
  }

  writeValue(name: string, value: string | null): void {
    const leaf = hashLeaf(name, value);
    this.texts.add(name, leaf, value ?? undefined);
    this.writeLeaf(leaf);
  }

  removeInside(path: string): void {
    for (const name of this.listFieldsInside(path)) this.writeValue(name, null);
    for (const list of this.lists.keys()) if (list === path || isInside(list, path)) this.lists.delete(list);
  }

  forgetValue(name: string): void {
    this.writeLeaf(hashName(name) + UNKNOWN);
  }

  /** Notes that the patch changed something at `path` or inside it, and that nothing shows what. */
  forgetInside(path: string): void {
    for (const name of this.listFieldsInside(path)) this.forgetValue(name);
    if (this.getValue(path) === undefined) this.written.set(hashName(path), UNKNOWN);
    else this.forgetValue(path);
    this.forgetLists(path);
  }

  forgetLists(path: string): void {
    for (const list of this.lists.keys()) if (list === path || isInside(list, path)) this.lists.set(list, null);
  }

  /** Returns the shape of all that was written since the last call. */
  takeShape(): string {
    const leaves = [...this.written].map(([field, value]) => field + value);
    this.written.clear();
    return leaves.toSorted().join(' ');
  }
}
