import { TextInput, type TextInputProps } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useEffect, useRef } from 'react';
import { useUrlState, type TextParamName } from '../lib/url-state';

const TYPING_PAUSE_MS = 200;

type Props = TextInputProps & { param: TextParamName; label: string; list?: string; clears?: TextParamName };

/** A text field whose value is a URL parameter. Its label is for screen readers only. Typing removes `clears`. */
export function UrlParamInput({ param, label, clears, ...rest }: Props) {
  const url = useUrlState();
  const value = url.params[param] ?? '';
  const input = useRef<HTMLInputElement>(null);
  const cleared = clears && { [clears]: undefined };
  const save = useDebouncedCallback((text: string) => url.replace({ [param]: text, ...cleared }), TYPING_PAUSE_MS);
  useEffect(() => {
    // The field follows the browser's back and forward buttons, but not while it holds text that is yet to be saved.
    if (input.current && input.current.value !== value && !save.isPending()) input.current.value = value;
  }, [value, save]);
  return (
    <TextInput
      ref={input}
      size="xs"
      aria-label={label}
      leftSection={<IconSearch size={14} />}
      defaultValue={value}
      // React would not call onChange when a field that the URL had filled is emptied again.
      onInput={(event) => save(event.currentTarget.value)}
      onBlur={() => save.flush()}
      {...rest}
    />
  );
}
