import { Button, Menu, Text, type ButtonProps } from '@mantine/core';
import { IconChevronDown } from '@tabler/icons-react';

const MENU_WIDTH_PX = 280;
/** Mantine rounds only the last child of a group, which the arrow is not while its menu is open. */
const ARROW_CORNERS = { borderRadius: '0 var(--mantine-radius-default) var(--mantine-radius-default) 0' };

export type Action = { action: () => Promise<unknown>; successLabel: string };
export type Choice = { label: string; description: string };
/** `label` is the accessible name of the arrow that opens the menu. */
export type ActionChoices = { label: string; choices: (Choice & Action)[] };

type Props = ActionChoices & Pick<ButtonProps, 'variant'> & { onChoose: (action: Action) => void };

/** The arrow beside an `ActionButton`, and the menu that it opens. */
export const ActionMenu = ({ label, choices, variant, onChoose }: Props) => (
  <Menu
    position="bottom-end"
    shadow="md"
    width={MENU_WIDTH_PX}
    withinPortal={false}
    withInitialFocusPlaceholder={false}
  >
    <Menu.Target>
      <Button variant={variant} px={6} style={ARROW_CORNERS} ml={variant === 'filled' ? 1 : 0} aria-label={label}>
        <IconChevronDown size={14} />
      </Button>
    </Menu.Target>
    <Menu.Dropdown>
      {choices.map((choice) => (
        <Menu.Item key={choice.label} onClick={() => onChoose(choice)}>
          <Text fw={600}>{choice.label}</Text>
          <Text fz="xs" lh="16px">
            {choice.description}
          </Text>
        </Menu.Item>
      ))}
    </Menu.Dropdown>
  </Menu>
);
