/** A mistake in the user's request or input. The message is shown to them, and `status` is the HTTP status code. */
export class UserError extends Error {
  constructor(
    message: string,
    readonly status = 400,
  ) {
    super(message);
  }
}

/** Whether a call to the operating system failed, which is no fault of the data that was being read. */
export const isSystemError = (error: unknown): boolean => error instanceof Error && 'syscall' in error;

export const errorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));
