// The search in the app's top bar. On a narrow screen it is an icon, which opens the field over the whole bar.
import { ActionIcon, Button } from '@mantine/core';
import { useClickOutside } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useEffect, useRef, useState, type FocusEvent, type KeyboardEvent, type MouseEvent } from 'react';
import { flushSync } from 'react-dom';
import { useLocation } from 'wouter';
import { offlineData } from '../../lib/environment';
import { RESULT_LIST_ID, ResultList } from './ResultList';
import { SearchStatus } from './SearchStatus';
import { listOptions, type SearchOption } from './search-options';
import classes from './search.module.css';
import { useSearch } from './use-search';
import { useSlashKey } from './use-slash-key';

/** What the user has done in the list since the text last changed. */
interface ListState {
  activeId?: string;
  /** The titles of groups. */
  unfolded: string[];
}

const NEW_LIST: ListState = { unfolded: [] };
const OUTSIDE_EVENTS = ['pointerdown'];
const ARROW_STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

const keepFocus = (event: MouseEvent): void => event.preventDefault();

function ServerSearchField() {
  const [, navigate] = useLocation();
  const input = useRef<HTMLInputElement>(null);
  const focusedBefore = useRef<Element>(null);
  /** Enter was pressed before the results had come, so the first is opened when they do. */
  const awaitsFirst = useRef(false);
  const [text, setText] = useState('');
  const [isOpen, setIsOpen] = useState(false);
  const [list, setList] = useState(NEW_LIST);
  const search = useSearch(text, isOpen);
  const options = search.groups.flatMap((group) => listOptions(group, list.unfolded));
  const active = options.find(({ id }) => id === list.activeId) ?? options[0];

  function open(): void {
    focusedBefore.current = document.activeElement;
    // A hidden field cannot take the focus, and a phone shows its keyboard only if that happens during the tap.
    flushSync(() => setIsOpen(true));
    input.current?.focus();
    input.current?.select();
  }
  function changeList(state: ListState): void {
    awaitsFirst.current = false;
    setList(state);
  }
  function close(): void {
    focusedBefore.current = null;
    setIsOpen(false);
    changeList(NEW_LIST);
  }
  function leave(): void {
    const previous = focusedBefore.current;
    flushSync(close);
    input.current?.blur();
    if (previous instanceof HTMLElement) previous.focus();
  }
  function choose({ id, group, result }: SearchOption): void {
    if (!result) return changeList({ activeId: id, unfolded: [...list.unfolded, group.title] });
    close();
    input.current?.blur();
    navigate(result.href);
  }
  function handleKey(event: KeyboardEvent): void {
    // While a character is being composed, these keys belong to the input method.
    if (event.nativeEvent.isComposing) return;
    const step = ARROW_STEPS[event.key];
    if (event.key === 'Escape') leave();
    else if (event.target !== input.current) return;
    else if (step && active) {
      event.preventDefault();
      const next = options.at((options.indexOf(active) + step) % options.length);
      changeList({ ...list, activeId: next?.id });
    } else if (event.key === 'Enter') {
      if (!list.activeId && !search.isFirstFinal) awaitsFirst.current = true;
      else if (active) choose(active);
    }
  }
  function handleBlur({ currentTarget, relatedTarget }: FocusEvent): void {
    // A phone whose keyboard is put away gives the focus to nothing, and the results must then stay.
    if (relatedTarget && !currentTarget.contains(relatedTarget)) close();
  }

  useSlashKey(open);
  const root = useClickOutside<HTMLElement>(close, OUTSIDE_EVENTS);
  const activeId = active?.id;
  useEffect(() => {
    if (!awaitsFirst.current || !search.isFirstFinal) return;
    awaitsFirst.current = false;
    if (activeId && search.failures.length === 0) document.getElementById(activeId)?.click();
  });
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' });
  }, [activeId, text]);

  return (
    <search ref={root} className={classes.root} data-open={isOpen || undefined}>
      <ActionIcon
        variant="subtle"
        color="gray"
        size="var(--control-height)"
        className={classes.opener}
        aria-label="Open the search"
        onClick={open}
      >
        <IconSearch size={18} />
      </ActionIcon>
      <div role="presentation" className={classes.bar} onKeyDown={handleKey} onBlur={handleBlur}>
        <label className={classes.field}>
          <IconSearch size={15} aria-hidden />
          <input
            ref={input}
            role="combobox"
            aria-label="Search"
            aria-keyshortcuts="/"
            aria-autocomplete="list"
            aria-expanded={active !== undefined}
            aria-controls={active && RESULT_LIST_ID}
            aria-activedescendant={activeId}
            placeholder="Search operators, objects and messages"
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            enterKeyHint="search"
            value={text}
            onFocus={() => setIsOpen(true)}
            onChange={({ target }) => {
              setIsOpen(true);
              setText(target.value);
              changeList(NEW_LIST);
            }}
          />
          <kbd aria-hidden>/</kbd>
        </label>
        <Button className={classes.closer} onMouseDown={keepFocus} onClick={leave}>
          Close
        </Button>
        {isOpen && (
          <div role="presentation" className={classes.panel} onMouseDown={keepFocus}>
            {active && <ResultList options={options} active={active} onChoose={choose} />}
            <SearchStatus search={search} hasText={text.trim() !== ''} />
          </div>
        )}
      </div>
    </search>
  );
}

/** An exported file has no server that could search it, so it has no field. */
export const SearchField = () => (offlineData ? null : <ServerSearchField />);
