// Keeps a name filter in a URL parameter: its exact terms as chips, and its patterns as text that is being typed.
import { useDebouncedCallback } from '@mantine/hooks';
import { useEffect, useRef, useState } from 'react';
import { formatExactTerm, splitFilterTerms, type ExactTerm } from '../../shared/lib/name-filter';
import { useUrlState, type TextParamName } from '../lib/url-state';

const TYPING_PAUSE_MS = 200;

type Terms = { chips: ExactTerm[]; text: string };

/** How a filter is written in its URL parameter. `hint` tells the user what can be typed. */
export type FilterSyntax = { hint: string; split: (saved: string) => Terms; join: (terms: Terms) => string };

export const NAME_FILTER_SYNTAX: FilterSyntax = {
  hint: 'Or type a pattern: * matches anything, and ! leaves out.',
  split(saved) {
    const { exact, patterns } = splitFilterTerms(saved);
    return { chips: exact, text: patterns.join(' ') };
  },
  join: ({ chips, text }) =>
    [...chips.map(({ name, isExcluded }) => formatExactTerm(name, isExcluded)), text].join(' ').trim(),
};

export function useFilterParam(param: TextParamName, syntax: FilterSyntax) {
  const url = useUrlState();
  const saved = url.params[param] ?? '';
  // While the user types, the text stays as it is, so that a half-typed `=name` does not turn into a chip.
  const [draft, setDraft] = useState<Terms | null>(null);
  const lastWritten = useRef(saved);
  const save = useDebouncedCallback((terms: Terms) => {
    lastWritten.current = syntax.join(terms);
    url.replace({ [param]: lastWritten.current });
  }, TYPING_PAUSE_MS);
  useEffect(() => {
    if (saved === lastWritten.current) return;
    // Something else changed the URL, such as the browser's back button.
    lastWritten.current = saved;
    save.cancel();
    setDraft(null);
  }, [saved, save]);
  const { chips, text } = draft ?? syntax.split(saved);
  return {
    chips,
    text,
    type: (typed: string): void => {
      setDraft({ chips, text: typed });
      save({ chips, text: typed });
    },
    finishTyping: (): void => {
      save.flush();
      setDraft(null);
    },
    setTerms: (newChips: ExactTerm[], newText: string): void => {
      save.cancel();
      setDraft(null);
      url.push({ [param]: syntax.join({ chips: newChips, text: newText }) });
    },
  };
}
