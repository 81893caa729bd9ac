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

export function LevelIcon({ level, size = 16, mt }: { level: Level; size?: number; mt?: number }) {
  const { Icon, color } = LEVEL_STYLES[level];
  return <Icon size={size} style={{ color, flex: 'none', marginTop: mt }} role="img" aria-label={level} />;
}
