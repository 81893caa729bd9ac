// A name filter in a URL parameter. It suggests the values that exist, and shows each chosen one as a chip.
import { Combobox, TextInput, useCombobox } from '@mantine/core';
import { IconFilter, IconX } from '@tabler/icons-react';
import { useId, useRef, type KeyboardEvent, type MouseEvent } from 'react';
import { formatNumber } from '../../shared/format/values';
import { matchesNameFilter, parseNameFilter, type ExactTerm } from '../../shared/lib/name-filter';
import type { TextParamName } from '../lib/url-state';
import classes from './filter-field.module.css';
import { NAME_FILTER_SYNTAX, useFilterParam, type FilterSyntax } from './use-filter-param';

const MAX_SUGGESTIONS = 50;

export type FilterOption = { value: string; count?: number };

interface Props {
  param: TextParamName;
  /** For screen readers, as in "Filter operators". */
  label: string;
  /** The values that exist, in the order in which to suggest them. Undefined while they are loading. */
  options: readonly FilterOption[] | undefined;
  placeholder?: string;
  syntax?: FilterSyntax;
  /** Names a value that does not explain itself, such as an empty one. */
  formatValue?: (value: string) => string;
  /** Says why `options` are not all the values that exist. */
  caveat?: string;
  /** Lets the owner load `options` only while they are shown. */
  onOpenChange?: (isOpen: boolean) => void;
}

const ICON_COLUMN_PX = 28;

type ChipProps = { text: string; filterName: string; filterLabel: string; onRemove: (click: MouseEvent) => void };

function Chip({ text, filterName, filterLabel, onRemove }: ChipProps) {
  return (
    <button
      type="button"
      className={classes.chip}
      title={text}
      data-filter={filterName}
      aria-label={`Remove ${text} (${filterLabel})`}
      onClick={onRemove}
    >
      <span className="truncate">{text}</span>
      <IconX size={13} aria-hidden />
    </button>
  );
}

function describeSuggestions(options: Props['options'], matchCount: number): string {
  if (!options) return 'Loading…';
  if (matchCount > MAX_SUGGESTIONS) return `Type to see the other ${formatNumber(matchCount - MAX_SUGGESTIONS)}.`;
  return matchCount === 0 ? 'There is no value to suggest.' : '';
}

export function FilterField(props: Props) {
  const { param, label, options, placeholder = 'Filter', formatValue = String, caveat, onOpenChange } = props;
  const { syntax = NAME_FILTER_SYNTAX } = props;
  const { chips, text, type, finishTyping, setTerms } = useFilterParam(param, syntax);
  const input = useRef<HTMLInputElement>(null);
  const combobox = useCombobox({
    onDropdownOpen: () => onOpenChange?.(true),
    onDropdownClose() {
      combobox.resetSelectedOption();
      onOpenChange?.(false);
    },
  });
  // Mantine learns the list's ID only after the list is first shown, and so would leave these out until then.
  const listId = useId();
  const listState = {
    'aria-expanded': combobox.dropdownOpened,
    'aria-controls': combobox.dropdownOpened ? listId : undefined,
  };
  const typedFilter = parseNameFilter(text);
  const isSuggested = ({ value }: FilterOption): boolean =>
    matchesNameFilter(typedFilter, value) && !chips.some(({ name }) => name === value);
  const matches = (combobox.dropdownOpened && options?.filter(isSuggested)) || [];

  function choose(name: string): void {
    // The text was typed to find this value. If it stayed, it would let in all else that it matches.
    setTerms([...chips, { name, isExcluded: false }], '');
    combobox.closeDropdown();
  }
  function remove(chip: ExactTerm | undefined): void {
    const others = chips.filter((other) => other !== chip);
    setTerms(others, text);
  }
  function handleKey({ key, repeat }: KeyboardEvent): void {
    if (key === 'Backspace' && !repeat && text === '' && chips.length > 0) remove(chips.at(-1));
    if (key === 'Enter' && combobox.getSelectedOptionIndex() < 0) finish();
  }
  function finish(): void {
    finishTyping();
    combobox.closeDropdown();
  }
  return (
    <div className={classes.field}>
      <Combobox
        store={combobox}
        onOptionSubmit={choose}
        position="bottom-start"
        width="max-content"
        shadow="md"
        keepMounted={false}
        withinPortal={false}
        floatingStrategy="fixed"
        classNames={{ dropdown: classes.dropdown, option: classes.option }}
      >
        <Combobox.Target withExpandedAttribute {...listState}>
          <TextInput
            ref={input}
            size="xs"
            className={classes.input}
            aria-label={label}
            placeholder={placeholder}
            spellCheck={false}
            autoCapitalize="none"
            leftSection={<IconFilter size={14} />}
            leftSectionWidth={ICON_COLUMN_PX}
            leftSectionPointerEvents="none"
            value={text}
            onChange={({ currentTarget }) => {
              type(currentTarget.value);
              combobox.resetSelectedOption();
              combobox.openDropdown();
            }}
            onClick={() => combobox.openDropdown()}
            onKeyDown={handleKey}
            onBlur={finish}
          />
        </Combobox.Target>
        <Combobox.Dropdown onMouseDown={(event) => event.preventDefault()}>
          <Combobox.Options id={listId} tabIndex={-1} className={classes.options} aria-label={`Suggestions: ${label}`}>
            {matches.slice(0, MAX_SUGGESTIONS).map(({ value, count }) => (
              <Combobox.Option key={value} value={value}>
                <span>{formatValue(value)}</span>
                {count !== undefined && <small>{formatNumber(count)}</small>}
              </Combobox.Option>
            ))}
          </Combobox.Options>
          <div className={classes.hint}>
            {describeSuggestions(options, matches.length)} {caveat} {syntax.hint}
          </div>
        </Combobox.Dropdown>
      </Combobox>
      {chips.map((chip, index) => (
        <Chip
          key={`${index} ${chip.name}`}
          text={`${chip.isExcluded ? 'not ' : ''}${formatValue(chip.name)}`}
          filterName={placeholder}
          filterLabel={label}
          onRemove={({ detail: clickCount }) => {
            // The second click of a double click lands on the chip that moved into this one's place.
            if (clickCount <= 1) remove(chip);
            // A keyboard must not lose its place, but a tap must not bring up a phone's keyboard.
            if (clickCount === 0) input.current?.focus();
          }}
        />
      ))}
    </div>
  );
}
