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

/** A value as an error message shows it: with its type, and never at great length. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return `the text '${value.length > 60 ? `${value.slice(0, 60)}…` : value}'`;
  if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint') return String(value);
  if (value === undefined || value === null) return 'nothing';
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (ArrayBuffer.isView(value)) return `${value.byteLength} bytes`;
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}

export function mustBe(code: ErrorCode, subject: string, expected: string, actual: unknown): MachiningError {
  return new MachiningError(code, `${subject} must be ${expected}; got ${describe(actual)}`);
}

export function listNames(names: readonly string[]): string {
  const shown = names.slice(0, 12).map((name) => `'${name}'`);
  return shown.join(', ') + (names.length > shown.length ? ` and ${names.length - shown.length} more` : '');
}

/** A number as a message shows it. */
export const brief = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(5)));

export const percent = (share: number): string => `${Number((100 * share).toPrecision(share < 0.1 ? 2 : 3))}%`;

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
