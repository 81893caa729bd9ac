// An error loses its class and its properties between threads. This sends them along, and puts them back.
import { findKey, isPrimitive, pickBy } from 'es-toolkit';
import { UserError, errorMessage } from '../../shared/lib/errors';
import { DiskFullError, StorageError, StoreDamagedError } from '../store/storage-errors';

/** The classes that callers tell apart. A class comes before the one that it extends. */
const ERROR_CLASSES = { DiskFullError, StoreDamagedError, StorageError, UserError, URIError, TypeError, RangeError };

export interface PackedError {
  className?: keyof typeof ERROR_CLASSES;
  message: string;
  /** Such as `stack`, `status`, `path` and `code`. */
  properties: object;
  cause?: PackedError;
}

export function packError(error: unknown): PackedError {
  if (!(error instanceof Error)) return { message: errorMessage(error), properties: {} };
  return {
    className: findKey(ERROR_CLASSES, (errorClass) => error instanceof errorClass),
    message: error.message,
    properties: { ...pickBy(error, isPrimitive), stack: error.stack },
    cause: error.cause === undefined ? undefined : packError(error.cause),
  };
}

export function unpackError({ className, message, properties, cause }: PackedError): Error {
  const error = Object.assign(new Error(message, cause && { cause: unpackError(cause) }), properties);
  // The constructors are not called, because some of them would build the message again.
  return className ? (Object.setPrototypeOf(error, ERROR_CLASSES[className].prototype) as Error) : error;
}
