/** Reads lines that belong together, such as a YAML document or the output of `oc describe`. */
export interface TextBlock {
  /** Returns null if the block goes on. Otherwise it is over, and the result is the part of the line that it left. */
  addLine(text: string, line: number): string | null;
  end(): void;
}
