// Remembers the fields that bodies have had, in a tree of their paths. Most bodies repeat the paths and values of
// earlier ones, which are then looked up, and not joined, hashed and checked for secrets again.
import type { LeafText } from '../../../shared/domain/facts';
import { hashLayout } from '../../../shared/domain/patches/body-layout';
import { describeHiddenValue, hashName, hashValue, suggestsSecret } from '../../../shared/domain/writes/body-shapes';
import { HASH_BASE } from '../../../shared/lib/hash';
import { truncateWellFormed } from '../io/read-limits';

export const MAX_NAME_LENGTH = 300;
const MAX_VALUE_LENGTH = 200;
const ENVIRONMENT_FIELD = /(?:^|\.)env(?:[[.]|$)/;
const MAX_TREE_BYTES = 16 * 2 ** 20;
/** About what a path or a value takes in the tree, besides its text. */
const BYTES_PER_ENTRY = 300;

/** A place in a body, such as `spec.containers[web].image`. */
export interface FieldPath {
  readonly text: string;
  /** The paths of an object's keys. */
  keys?: Map<string, FieldPath>;
  /** The paths of a list's items. */
  items?: Map<string, FieldPath>;
  field?: Field;
}

export interface Leaf extends LeafText {
  /** The whole path, of which `name` may be only the start. */
  path: string;
  /** The hash of the name as a number, by which leaves are quicker to sort than by their text. */
  order: number;
}

type KnownValue = { value: string | null; leaf: Leaf };

/** What is known of a path at which a body has had a value. */
interface Field {
  path: string;
  name: string;
  nameHash: string;
  order: number;
  isSecret: boolean;
  /** These go by the whole value and not by its hash, so one value is never taken for another. */
  leaves: Map<string | null, KnownValue>;
  /** Comparing a value with the last one is quicker than looking it up. */
  last?: KnownValue;
}

/** V8 keeps a whole text in memory for as long as a part of it is, such as a value in a YAML document. */
const copyText = (text: string): string => [text.slice(0, 1), text.slice(1)].join('');

export class FieldTree {
  private readonly roots = new Map<string, FieldPath>();
  private readonly layouts = new Map<string, LeafText>();
  private bytes = 0;

  constructor(private readonly hidesEnvironment: boolean) {}

  /** A full tree still answers, but remembers nothing more. */
  get isFull(): boolean {
    return this.bytes > MAX_TREE_BYTES;
  }

  getPath(text: string): FieldPath {
    return this.roots.get(text) ?? this.addPath(this.roots, copyText(text), text);
  }

  getKeyPath(parent: FieldPath, key: string): FieldPath {
    parent.keys ??= new Map();
    const { keys, text } = parent;
    return keys.get(key) ?? this.addPath(keys, key, (text && `${text}.`) + key.slice(0, MAX_NAME_LENGTH));
  }

  getItemPath(parent: FieldPath, key: string): FieldPath {
    parent.items ??= new Map();
    const { items, text } = parent;
    return items.get(key) ?? this.addPath(items, copyText(key), `${text}[${key}]`);
  }

  /** A null value is one that a patch removes. */
  getLeaf(path: FieldPath, value: string | null): Leaf {
    path.field ??= this.describeField(path.text);
    const { field } = path;
    if (field.last?.value !== value) field.last = field.leaves.get(value) ?? this.addLeaf(field, value);
    return field.last.leaf;
  }

  getLayoutLeaf(json: string): LeafText {
    const known = this.layouts.get(json);
    if (known) return known;
    return this.remember(this.layouts, json, { leaf: hashLayout(json), name: '', value: json }, json);
  }

  private describeField(path: string): Field {
    const nameHash = hashName(path);
    return {
      path,
      name: truncateWellFormed(path, MAX_NAME_LENGTH),
      nameHash,
      order: Number.parseInt(nameHash, HASH_BASE),
      isSecret: (this.hidesEnvironment && ENVIRONMENT_FIELD.test(path)) || suggestsSecret(path),
      leaves: new Map(),
      last: undefined,
    };
  }

  private addPath(paths: Map<string, FieldPath>, key: string, text: string): FieldPath {
    const path = { text: copyText(text), keys: undefined, items: undefined, field: undefined };
    return this.remember(paths, key, path, key + text);
  }

  private addLeaf({ path, name, nameHash, order, isSecret, leaves }: Field, original: string | null): KnownValue {
    const value = original === null ? null : copyText(original);
    const [leaf, text] = [nameHash + hashValue(value), value ?? ''];
    const isHidden = isSecret || text.includes('PRIVATE KEY');
    const shown = isHidden ? describeHiddenValue(leaf) : truncateWellFormed(text, MAX_VALUE_LENGTH);
    return this.remember(leaves, value, { value, leaf: { leaf, name, value: shown, path, order } }, text);
  }

  /** `keptText` is the text that the entry keeps in memory. */
  private remember<Key, Entry>(entries: Map<Key, Entry>, key: Key, entry: Entry, keptText: string): Entry {
    this.bytes += BYTES_PER_ENTRY + keptText.length;
    if (!this.isFull) entries.set(key, entry);
    return entry;
  }
}
