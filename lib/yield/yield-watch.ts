// The reject rate of each line, and when it is too high to be chance.
import { MachiningError, mustBe } from '../errors';
import { SettingsReader, type Config } from '../settings';
import { isRecord } from '../values';

export interface Line {
  name: string;
  alarm: boolean;
  /** Oldest first. */
  parts: { time: number; rejected: boolean }[];
}

export interface Yield {
  parts: number;
  rejects: number;
  rate: number;
  limit: number;
  alarm: boolean;
}

const MOST_PARTS = 10_000;
const MOST_LINES = 100;
/** The test is made at every part, so this is far below the usual 5%. */
const CHANCE = 0.001;
const PASSES = new Map<unknown, boolean>([
  ['pass', true],
  [true, true],
  ['fail', false],
  ['unsure', false],
  [false, false],
]);

export function isReject(payload: unknown): boolean {
  const verdict = isRecord(payload) ? payload.verdict : payload;
  const passes = PASSES.get(typeof verdict === 'string' ? verdict.trim().toLowerCase() : verdict);
  if (passes !== undefined) return !passes;
  throw mustBe('bad-record', 'The verdict', "'pass', 'fail', 'unsure', or true for a good part and false", verdict);
}

/** The binomial chance of this many rejects or more. In logarithms, as long windows underflow. */
export function chanceOfAtLeast(rejects: number, parts: number, rate: number): number {
  let [logChance, total] = [parts * Math.log(rate), 0];
  for (let count = parts; count >= rejects; count--) {
    total += Math.exp(logChance);
    logChance += Math.log((count * (1 - rate)) / ((parts - count + 1) * rate));
  }
  return total;
}

export class YieldWatch {
  private readonly limit: number;
  private readonly mostParts: number;
  private readonly windowMs: number;
  /** So few parts say too little to end an alarm. */
  private readonly partsToRecover: number;

  /** The most recently used of the `lines` comes last. */
  constructor(
    config: Config,
    public lines: Line[] = [],
  ) {
    const settings = new SettingsReader(config);
    const minutes = settings.number('minutes', { above: 0 });
    this.limit = settings.number('limit', { above: 0, max: 0.9 }) ?? 0.1;
    const fewest = Math.floor(Math.log(CHANCE) / Math.log(this.limit) + 1e-9) + 1;
    const usual = minutes ? MOST_PARTS : Math.max(50, fewest);
    this.mostParts = settings.number('parts', { min: fewest, max: MOST_PARTS, whole: true }) ?? usual;
    this.windowMs = 60_000 * (minutes ?? Infinity);
    this.partsToRecover = Math.min(this.mostParts, Math.max(10, Math.ceil(2 / this.limit)));
  }

  private lineNamed(name: string): Line {
    const known = this.lines.find((line) => line.name === name);
    const replaced = known ?? (this.lines.length < MOST_LINES ? undefined : this.idlest());
    const line = known ?? { name, alarm: false, parts: [] };
    this.lines = [...this.lines.filter((other) => other !== replaced), line];
    return line;
  }

  private idlest(): Line {
    const calm = this.lines.filter(({ alarm }) => !alarm);
    // Serial numbers as topics would otherwise keep the alarm silent for ever.
    if (calm.some(({ parts }) => parts.length > 1)) return calm[0];
    const message = `There are over ${MOST_LINES} topics. If each part has its own, switch perTopic off.`;
    throw new MachiningError('too-large', message);
  }

  /** `changed` is true for the one part that starts or ends an alarm. */
  count(name: string, rejected: boolean, time: number): { now: Yield; changed: boolean } {
    const line = this.lineNamed(name);
    const all = [...line.parts, { time, rejected }].slice(-this.mostParts);
    // Standing still must not end an alarm, and a slow line must be able to.
    const alwaysKeptFrom = all.length - (line.alarm ? this.partsToRecover : 1);
    line.parts = all.filter((part, i) => i >= alwaysKeptFrom || time - part.time < this.windowMs);

    const { limit } = this;
    const [parts, rejects] = [line.parts.length, line.parts.filter((part) => part.rejected).length];
    const rate = rejects / parts;
    const changed = line.alarm
      ? parts >= this.partsToRecover && rate <= limit
      : rate > limit && chanceOfAtLeast(rejects, parts, limit) < CHANCE;
    if (changed) line.alarm = !line.alarm;
    return { now: { parts, rejects, rate, limit, alarm: line.alarm }, changed };
  }

  /** Without a name, every line. */
  reset(name?: string): void {
    this.lines = this.lines.filter((line) => name !== undefined && line.name !== name);
  }
}
