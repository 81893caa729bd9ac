import type { PropsWithChildren } from 'react';

/** Text with a small square of a chart's colour before it. */
export const Swatch = ({ fill, children }: PropsWithChildren<{ fill: string }>) => (
  <span style={{ display: 'inline-flex', alignItems: 'center', gap: 6, minWidth: 0 }}>
    <svg width="10" height="10" style={{ flex: 'none' }} aria-hidden>
      <rect width="10" height="10" rx="2" fill={fill} />
    </svg>
    {children}
  </span>
);
