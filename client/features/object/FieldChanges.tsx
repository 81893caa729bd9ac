import { formatCount } from '../../../shared/format/values';
import type { ObjectWrite } from './object-writes';
import classes from './object.module.css';

/** The fields that a write changed, each with its value before and after. */
export function FieldChanges({ write: { changes, moreChanges = 0 }, limit }: { write: ObjectWrite; limit?: number }) {
  const shown = changes.slice(0, limit);
  const omitted = changes.length - shown.length + moreChanges;
  return (
    <>
      {shown.map(({ field, before, after }, index) => (
        <code key={index} className={`message ${classes.change}`} data-change>
          {field}{' '}
          <span>
            <del>{before}</del> → <ins>{after}</ins>
          </span>
        </code>
      ))}
      {omitted > 0 && <div className="dimmed">and {formatCount(omitted, 'more field')}</div>}
    </>
  );
}
