import type { SourceLocation } from '../../shared/domain/facts';

const MAX_PATH_CHARS = 48;

/** The input file and line that a record came from. A long path keeps its end, which is the most specific part. */
export const SourceRef = ({ source: { path, line } }: { source: SourceLocation }) => (
  <code className="source" title={`${path}:${line}`}>
    {path.length > MAX_PATH_CHARS ? `…${path.slice(1 - MAX_PATH_CHARS)}` : path}:{line}
  </code>
);
