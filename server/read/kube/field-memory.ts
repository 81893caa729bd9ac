// What a reader remembers from one body to the next. It only saves work: no shape or stored text depends on it.
import type { FactSink, FieldOwner, LeafText } from '../../../shared/domain/facts';
import { FieldTree } from './field-tree';

const MAX_REMEMBERED_LEAVES = 500_000;
/** Remembering a body takes about as much memory as this many more leaves. */
const LEAVES_PER_BODY_OVERHEAD = 20;

/** Keeps the texts whose leaves are not among `known`. Both lists are sorted by leaf. */
function selectNewTexts(texts: readonly LeafText[], known: readonly string[]): LeafText[] {
  let index = 0;
  return texts.filter(({ leaf }) => {
    while (known[index] !== leaf && (known[index] ?? leaf) < leaf) index++;
    if (known[index] !== leaf) return true;
    index++;
    return false;
  });
}

export class FieldMemory {
  private static readonly bySink = new WeakMap<FactSink, FieldMemory>();

  /** One field can have two texts, so there is a tree that hides the values of an environment and one that does not. */
  private readonly trees = new Map<boolean, FieldTree>();
  private readonly lastBodies = new Map<string, { owner: FieldOwner; leaves: readonly string[] }>();
  private leafCount = 0;

  private constructor(private readonly sink: FactSink) {}

  /** All the files that are read into one sink share one memory. */
  static of(sink: FactSink): FieldMemory {
    const memory = FieldMemory.bySink.get(sink) ?? new FieldMemory(sink);
    FieldMemory.bySink.set(sink, memory);
    return memory;
  }

  /** Returns the tree for the next body. A full one is replaced. */
  getTree({ hidesEnvironment }: { hidesEnvironment: boolean }): FieldTree {
    const current = this.trees.get(hidesEnvironment);
    if (current && !current.isFull) return current;
    const tree = new FieldTree(hidesEnvironment);
    this.trees.set(hidesEnvironment, tree);
    return tree;
  }

  /** Sends the sink those of a body's texts that the owner's last body lacked. They must be sorted by leaf. */
  send(owner: FieldOwner, texts: readonly LeafText[], leaves: readonly string[]): void {
    if (this.leafCount > MAX_REMEMBERED_LEAVES) {
      this.lastBodies.clear();
      this.leafCount = 0;
    }
    const last = this.lastBodies.get(owner.object);
    const isSameOwner = last?.owner.path === owner.path && last.owner.isSaved === owner.isSaved;
    const newTexts = isSameOwner ? selectNewTexts(texts, last.leaves) : texts;
    if (newTexts.length > 0) this.sink.fields(owner, newTexts);
    this.leafCount += leaves.length + (last ? -last.leaves.length : LEAVES_PER_BODY_OVERHEAD);
    this.lastBodies.set(owner.object, { owner, leaves });
  }
}
