import type { SourceLocation } from './facts';

/** A record that supports a finding: where it was read, when it happened, and a sentence that says what it shows. */
export interface Evidence extends SourceLocation {
  at: number | null;
  text: string;
  auditId?: string;
}
