// Dates and times of day as plants write them.

export const DATE_ORDERS = ['day-first', 'month-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const YEAR = String.raw`(?<year>\d{4}|\d\d)(?![\d:])`;
const DAYS = [
  String.raw`(?<year>\d{4})[-/.年](?<month>\d\d?)[-/.月](?<day>\d\d?)日?`,
  String.raw`(?<day>\d\d?)\.(?<month>\d\d?)\.${YEAR}`,
  String.raw`(?<first>\d\d?)[-/](?<second>\d\d?)[-/]${YEAR}`,
  String.raw`(?<day>\d\d?)\.?[- ](?<month>[a-z]{3})[a-z]*\.?[-, ]+${YEAR}`,
  String.raw`(?<month>[a-z]{3})[a-z]*\.? (?<day>\d\d?),? ${YEAR}`,
].map((day) => new RegExp(String.raw`^(?:[a-z]{3,9},? )??${day}(?:[T,\s-]+(?<clock>.+))?$`, 'i'));
const CLOCK =
  /^(?<chinese>上午|下午)?\s*(?<hour>\d\d?)(?::|\.(?=\d\d\.\d\d))(?<minute>\d\d)(?:[:.](?<second>\d\d(?:[.,]\d+)?))?\s*(?<half>[ap]m)?\s*(?<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$/i;
const LONGEST = 60;

function partsOf(text: string): Record<string, string | undefined> | undefined {
  if (text.length > LONGEST) return undefined;
  for (const pattern of DAYS) {
    const parts = pattern.exec(text)?.groups;
    if (parts) return parts;
  }
  return undefined;
}

/** Milliseconds since midnight for a time of day, or NaN. */
export function parseClock(text: string): number {
  const {
    hour,
    minute,
    second = '0',
    chinese,
    half = chinese,
  } = (text.length < LONGEST && CLOCK.exec(text)?.groups) || {};
  const seconds = Number(second.replace(',', '.'));
  if (!(Number(hour) <= (half ? 12 : 24) && Number(minute) < 60 && seconds < 61)) return NaN;
  const hours = half ? (Number(hour) % 12) + (/p|下/i.test(half) ? 12 : 0) : Number(hour);
  return Math.round(((hours * 60 + Number(minute)) * 60 + seconds) * 1000);
}

function zoneMinutes(clock: string): number | undefined {
  const zone = CLOCK.exec(clock)?.groups?.zone;
  if (!zone) return undefined;
  const [hours = 0, minutes = 0] = (zone.match(/\d\d/g) ?? []).map(Number);
  return (zone[0] === '-' ? -1 : 1) * (60 * hours + minutes);
}

/** Milliseconds since 1970, in local time unless it names a zone. NaN for other text, and for 03/04/2026 with no order. */
export function parseDate(text: string, order?: DateOrder): number {
  const parts = partsOf(text);
  if (!parts || (parts.first && !order)) return NaN;
  const { first, second, clock = '0:00', year: digits = '' } = parts;
  const {
    day: dayText = order === 'day-first' ? first : second,
    month: monthText = order === 'day-first' ? second : first,
  } = parts;
  const [year, day] = [Number(digits) + (digits.length === 2 ? 2000 : 0), Number(dayText)];
  const month = (Number(monthText) || MONTHS.indexOf(String(monthText).toLowerCase()) + 1) - 1;
  const midnight = new Date(Date.UTC(year, month, day));
  if (midnight.getUTCMonth() !== month || midnight.getUTCDate() !== day) return NaN;
  const [time, zone] = [parseClock(clock), zoneMinutes(clock)];
  return zone === undefined
    ? new Date(year, month, day, 0, 0, 0, time).getTime()
    : midnight.getTime() + time - zone * 60_000;
}

export const isDate = (text: string): boolean => DATE_ORDERS.some((order) => !Number.isNaN(parseDate(text, order)));

export const isClock = (text: string): boolean => !Number.isNaN(parseClock(text));

export const isDayAlone = (text: string): boolean => isDate(text) && partsOf(text)?.clock === undefined;

/** The order that a header states, or that a number above 12 proves. With two digits, the year could also be first. */
export function orderShownBy(header: string, texts: readonly string[]): DateOrder | undefined {
  if (/\bdd?[-/]mm?[-/]yy/i.test(header)) return 'day-first';
  if (/\bmm?[-/]dd?[-/]yy/i.test(header)) return 'month-first';
  for (const text of texts) {
    const { first, second, year } = partsOf(text) ?? {};
    if (!first) return undefined;
    if (Number(second) > 12) return 'month-first';
    if (Number(first) > 12 && year?.length === 4) return 'day-first';
  }
  return undefined;
}
