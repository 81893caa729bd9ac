import { useState, type ReactNode } from 'react';
import { LinkButton } from '../../ui/buttons/LinkButton';

/** The first items of a list, and a button that shows the rest. A single further item is not worth a button. */
export function useFoldedList<Item>(items: Item[], maxItems: number): { shown: Item[]; foldButton: ReactNode } {
  const [isUnfolded, setIsUnfolded] = useState(false);
  if (items.length <= maxItems + 1) return { shown: items, foldButton: null };
  return {
    shown: isUnfolded ? items : items.slice(0, maxItems),
    foldButton: (
      <LinkButton aria-expanded={isUnfolded} onClick={() => setIsUnfolded(!isUnfolded)}>
        {isUnfolded ? 'Show fewer' : `Show ${items.length - maxItems} more`}
      </LinkButton>
    ),
  };
}
