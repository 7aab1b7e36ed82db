/** Where a value lies in its block. The browser's code shares this type, so this file imports nothing. */
export interface PlacedRegister {
  name: string;
  type: string;
  /** Its words. */
  first: number;
  last: number;
  bit?: number;
  /** The values that it can hold. */
  low: number;
  high: number;
}
