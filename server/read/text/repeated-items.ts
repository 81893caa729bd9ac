// A loop that saves a list each minute prints the same items again and again. An item whose text is unchanged gives the
// same facts at a new time, so it is not parsed again.
import { LRUCache } from 'lru-cache';
import type { FactContent } from '../../../shared/domain/facts';
import { hash } from '../../../shared/lib/hash';
import type { ReadContext } from '../read-context';

/** How much text is remembered. Forgetting an item only means that it is parsed again. */
const MAX_REMEMBERED_CHARACTERS = 16 * 1024 * 1024;

interface KnownItem {
  /** All else that its facts depend on. */
  surroundings: string;
  object: string;
  facts: FactContent[];
}

export class RepeatedItems {
  private readonly byText = new LRUCache<string, KnownItem>({
    maxSize: MAX_REMEMBERED_CHARACTERS,
    sizeCalculation: (_item, text) => text.length + 1,
  });
  /** By object key, the hash of the text that was last parsed. */
  private readonly lastHashes = new Map<string, number>();

  constructor(private readonly context: ReadContext) {}

  /** Emits the facts of the item if it is known, and returns the key of its object. */
  emitIfKnown(text: string, surroundings: string, line: number): string | undefined {
    const { context } = this;
    const known = this.byText.get(text);
    if (known?.surroundings !== surroundings) return undefined;
    context.acceptRecords('objects');
    for (const fact of known.facts) context.emit(line, { ...fact, at: context.lastDate });
    return known.object;
  }

  /** `read` returns the key of the object that it read, if any. Only one object that had no problems is remembered. */
  readAndRemember(text: string, surroundings: string, read: () => string | undefined): void {
    const { context } = this;
    const { records, problemCount } = context;
    const { result: object, facts } = context.collectFacts(read);
    const isSaved = (fact: FactContent): boolean =>
      'via' in fact && fact.via === 'object' && fact.at === context.lastDate;
    if (!object || context.records !== records + 1 || context.problemCount !== problemCount || !facts.every(isSaved))
      return;
    // An object that changes with every save is not worth a copy.
    const [lastHash, textHash] = [this.lastHashes.get(object), hash(text)];
    this.lastHashes.set(object, textHash);
    if (textHash !== lastHash) return;
    // A string that was cut from the input would keep its whole chunk in memory, and a copy does not.
    const copy = structuredClone({ text, item: { surroundings, object, facts } });
    this.byText.set(copy.text, copy.item);
  }
}
