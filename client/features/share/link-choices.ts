// What the header's menu and the share dialog call the two kinds of link to a live cluster.
import type { Choice } from '../../ui/buttons/ActionMenu';

export const THIS_MOMENT: Choice = {
  label: 'This moment',
  description: 'Whoever opens it sees what you see now, even after more data has arrived.',
};

export const FOLLOW_LIVE: Choice = {
  label: 'Follow live',
  description: 'Whoever opens it sees the newest data, without your zoom.',
};
