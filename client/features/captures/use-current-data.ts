import { useEffect, useRef } from 'react';
import { readUrlParams, useUrlState, type TextParamName } from '../../lib/url-state';

/**
 * Returns a function that removes these URL parameters, so that whoever changed the data sees the change. Back returns
 * to the earlier view, if it was another. It does nothing if the user has left the page while the change was made.
 */
export function useShowCurrentData(names: TextParamName[]): () => void {
  const url = useUrlState();
  const hasLeft = useRef(false);
  useEffect(() => {
    hasLeft.current = false;
    return () => void (hasLeft.current = true);
  }, []);
  return () => {
    const present = names.filter((name) => readUrlParams()[name]);
    if (present.length > 0 && !hasLeft.current) url.push(Object.fromEntries(present.map((name) => [name, undefined])));
  };
}
