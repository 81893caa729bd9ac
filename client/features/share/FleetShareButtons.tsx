import { Group } from '@mantine/core';
import { buildChangedLink } from '../../lib/url-state';
import { CopyButton, type CopyChoice } from '../../ui/buttons/CopyButton';
import { CopyLinkButton, LINK_COPIED } from '../../ui/buttons/CopyLinkButton';

const THESE_RUNS = { label: 'These runs', description: 'Runs that end later do not change what it shows.' };
const FOLLOW_RUNS = { label: 'Follow new runs', description: 'It also shows the runs that are imported later.' };

type Props = {
  /** When the last run that the page shows ended. */
  to: string | undefined;
  /** Makes the HTML that embeds the page, with the runs up to a time or with all of them. */
  buildEmbed: (to?: string) => string;
};

/** The buttons of a page about many runs. One click copies a link or an embed that later runs do not change. */
export function FleetShareButtons({ to, buildEmbed }: Props) {
  const buildLink = (end?: string): string => buildChangedLink({ to: end });
  const listChoices = (build: (end?: string) => string, successLabel?: string): CopyChoice[] => [
    { ...THESE_RUNS, getText: () => build(to), successLabel },
    { ...FOLLOW_RUNS, getText: () => build(), successLabel },
  ];
  return (
    <Group>
      <CopyButton
        getText={() => buildEmbed(to)}
        menu={{ label: 'Choose a kind of embed', choices: listChoices(buildEmbed) }}
      >
        Copy the embed
      </CopyButton>
      <CopyLinkButton getText={() => buildLink(to)} choices={listChoices(buildLink, LINK_COPIED)} />
    </Group>
  );
}
