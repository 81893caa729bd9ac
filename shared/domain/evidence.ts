import type { SourceLocation } from './facts';

/** A stored record, in words. */
export interface Evidence extends SourceLocation {
  at: number | null;
  text: string;
  auditId?: string;
}
