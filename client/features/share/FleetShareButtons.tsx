// The buttons of a page about many runs. One click copies a link or an embed that later runs do not change.
import { buildChangedLink } from '../../lib/url-state';
import { CopyButton, type CopyChoice } from '../../ui/buttons/CopyButton';
import { CopyLinkButton, LINK_COPIED } from '../../ui/buttons/CopyLinkButton';

const THESE_RUNS = { label: 'These runs', description: 'Runs that end later do not change what it shows.' };
const FOLLOW_RUNS = { label: 'Follow new runs', description: 'It also shows the runs that are imported later.' };

/** Makes a link or an embed with the runs that ended by a time, or with all runs. */
type BuildText = (to: string | undefined) => string;
/** `to` is when the last run that the page shows ended. */
type Props = { to: string | undefined };

const listChoices = (build: BuildText, to: Props['to'], successLabel?: string): CopyChoice[] => [
  { ...THESE_RUNS, getText: () => build(to), successLabel },
  { ...FOLLOW_RUNS, getText: () => build(undefined), successLabel },
];

const buildLink: BuildText = (to) => buildChangedLink({ to });

export const FleetLinkButton = ({ to }: Props) => (
  <CopyLinkButton getText={() => buildLink(to)} choices={listChoices(buildLink, to, LINK_COPIED)} />
);

export const FleetEmbedButton = ({ to, buildEmbed }: Props & { buildEmbed: BuildText }) => (
  <CopyButton
    getText={() => buildEmbed(to)}
    menu={{ label: 'Choose a kind of embed', choices: listChoices(buildEmbed, to) }}
  >
    Copy the embed
  </CopyButton>
);
