import { Button, Group, TextInput } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { useState, type SubmitEvent } from 'react';
import { useLocation } from 'wouter';
import { fleetSearchPath } from '../../lib/page-paths';
import { useUrlState } from '../../lib/url-state';

/** Opens the search across runs with the page's filters. A search reads every run, so it waits for Enter. */
export function RunSearchForm() {
  const { params } = useUrlState();
  const [, navigate] = useLocation();
  const [text, setText] = useState(params.q ?? '');
  function search(event: SubmitEvent): void {
    event.preventDefault();
    const q = text.trim();
    if (q) navigate(fleetSearchPath(q, params), { replace: q === params.q });
  }
  return (
    <form onSubmit={search}>
      <Group gap={8} wrap="nowrap">
        <TextInput
          flex={1}
          size="xs"
          aria-label="Search the messages of all runs"
          placeholder="Part of a message, such as “is still updating”"
          leftSection={<IconSearch size={14} />}
          enterKeyHint="search"
          autoCapitalize="off"
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Button type="submit">Search runs</Button>
      </Group>
    </form>
  );
}
