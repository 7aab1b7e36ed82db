import { describe } from './words';

export type ErrorCode =
  | 'bad-setting'
  | 'bad-command'
  | 'bad-table'
  | 'bad-record'
  | 'bad-picture'
  | 'bad-value'
  | 'bad-model'
  | 'bad-state'
  | 'no-model'
  | 'too-little-data'
  | 'too-large'
  | 'storage'
  | 'engine'
  | 'refused'
  | 'busy'
  | 'cancelled'
  | 'worker';

/** A failure that the user can act on. Flows branch on `code`; the message names the cause. */
export class MachiningError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function mustBe(code: ErrorCode, subject: string, expected: string, actual: unknown): MachiningError {
  return new MachiningError(code, `${subject} must be ${expected}; got ${describe(actual)}`);
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const hasCode = (error: unknown, code: string): boolean =>
  typeof error === 'object' && error !== null && 'code' in error && error.code === code;

const DISK_FAULTS: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'a file would be larger than is allowed',
  EROFS: 'the disk is read-only',
  EACCES: 'Node-RED has no permission',
  EPERM: 'Node-RED has no permission',
  ENOTDIR: 'a file stands where a folder should',
  EIO: 'the disk has failed',
};

/** Any other error comes back as it is. */
export function asStorageError(error: unknown): unknown {
  const cause = Object.entries(DISK_FAULTS).find(([code]) => hasCode(error, code))?.[1];
  return cause ? new MachiningError('storage', `A file cannot be used, as ${cause} (${messageOf(error)}).`) : error;
}

/** Does the work, and puts `place` before the message of any failure that the user can act on. */
export async function within<Result>(place: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof MachiningError ? new MachiningError(error.code, `${place}: ${error.message}`) : error;
  }
}
