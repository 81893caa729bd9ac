import { useState } from 'react';
import { truncate } from '../../shared/format/values';
import { LinkButton } from './buttons/LinkButton';
import classes from './layout/layout.module.css';

/** A message that is only a little longer than its beginning is shown whole. */
const MAX_WHOLE_CHARS = 420;
const INITIAL_CHARS = 320;

/** A message from the cluster, word for word. A long one shows its beginning, and the rest on request. */
export function QuotedMessage({ text }: { text: string }) {
  const [isWhole, setIsWhole] = useState(false);
  const isLong = text.length > MAX_WHOLE_CHARS;
  return (
    <blockquote className={`message ${classes.quote}`}>
      {isWhole || !isLong ? text : truncate(text, INITIAL_CHARS)}{' '}
      {isLong && (
        <LinkButton aria-expanded={isWhole} onClick={() => setIsWhole(!isWhole)}>
          {isWhole ? 'Show less' : 'Whole message'}
        </LinkButton>
      )}
    </blockquote>
  );
}
