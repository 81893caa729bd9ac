import { useState } from 'react';
import { truncate } from '../../shared/format/values';
import { LinkButton } from './buttons/LinkButton';
import classes from './layout/layout.module.css';

const MAX_INITIAL_CHARS = 360;

/** A message from the cluster, word for word. A long one shows its beginning, and the rest on request. */
export function QuotedMessage({ text }: { text: string }) {
  const [isWhole, setIsWhole] = useState(false);
  return (
    <blockquote className={`message ${classes.quote}`}>
      {isWhole ? text : truncate(text, MAX_INITIAL_CHARS)}{' '}
      {text.length > MAX_INITIAL_CHARS && (
        <LinkButton aria-expanded={isWhole} onClick={() => setIsWhole(!isWhole)}>
          {isWhole ? 'Show less' : 'Whole message'}
        </LinkButton>
      )}
    </blockquote>
  );
}
