/** Whether Node-RED replaces a setting, or any part of one, with an environment variable as it deploys. */
export const hasVariable = (value: unknown): boolean =>
  typeof value === 'string'
    ? /^\$(\{\S+\}|\(\S+\))$/.test(value)
    : typeof value === 'object' && Object.values(value ?? {}).some(hasVariable);
