// The icon for a finding's severity or a cluster's verdict.
import {
  IconAlertOctagonFilled,
  IconAlertTriangleFilled,
  IconCircleCheckFilled,
  IconHelpCircle,
  IconInfoCircle,
} from '@tabler/icons-react';
import type { Severity, Verdict } from '../../shared/domain/report';

export type Level = Severity | Verdict['level'];

/** Each level has its own shape, so that colour is never the only signal. */
export const LEVEL_STYLES = {
  critical: { Icon: IconAlertOctagonFilled, color: 'var(--critical)' },
  warning: { Icon: IconAlertTriangleFilled, color: 'var(--warning)' },
  info: { Icon: IconInfoCircle, color: 'var(--dim)' },
  clear: { Icon: IconCircleCheckFilled, color: 'var(--clear)' },
  'no-signal': { Icon: IconHelpCircle, color: 'var(--dim)' },
};

/** The colour of a warning's text is too dark to read as orange in an icon or a line. */
export const findMarkColour = (level: Level): string =>
  level === 'warning' ? 'var(--caution)' : LEVEL_STYLES[level].color;

export function LevelIcon({ level, size = 16, mt }: { level: Level; size?: number; mt?: number }) {
  const { Icon } = LEVEL_STYLES[level];
  return (
    <Icon
      size={size}
      style={{ color: findMarkColour(level), flex: 'none', marginTop: mt }}
      role="img"
      aria-label={level}
    />
  );
}
