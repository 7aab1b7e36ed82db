// One machine's samples, gathered into windows.
import { MachiningError } from '../../errors';
import { cellNumber, type Cell } from '../../table/cells';
import { toMoment } from '../../table/record';
import { isCategory } from '../input-columns';
import type { Input, Series } from './channels';
import { Pace, type Stamps } from './pace';
import { isList, readSamples, type Field, type Samples } from './samples';
import type { DiagnoseSettings } from './settings';
import type { DiagnoseState } from './state';

export interface FullWindow {
  /** For each input. */
  series: Series[];
  /** Whether it is the first since a reset or a gap. */
  isFirst: boolean;
}

const emptySeries = (input: Input, length: number): Series =>
  isCategory(input) ? Array<Cell>(length).fill(null) : new Float64Array(length);

function copy(from: Series, start: number, end: number, into: Series, at: number): void {
  if (from instanceof Float64Array && into instanceof Float64Array) into.set(from.subarray(start, end), at);
  else for (let i = start; i < end; i++) into[at++] = from[i];
}

export class Stream {
  private readonly fields: Field[];
  private readonly stride: number;
  /** Each has room for a window. */
  private readonly buffers: Series[];
  private filled = 0;
  /** Samples to pass over, where the stride is longer than the window. */
  private skip = 0;
  private isFirst = true;
  private pace = new Pace();
  /** What the lists of this machine have proved to be. */
  private sends: 'windows' | 'blocks' | undefined;
  /** Whether a reset came with a short list, and nothing since. */
  private resetWithShortList = false;

  constructor(
    private readonly state: DiagnoseState,
    private readonly settings: DiagnoseSettings,
  ) {
    const { inputs, clock } = state;
    this.fields = inputs.map((input) => ({ name: input.name, kind: isCategory(input) ? 'category' : 'number' }));
    if (clock) this.fields.push({ name: clock.column, kind: 'any', optional: true });
    this.buffers = inputs.map((input) => emptySeries(input, state.window));
    this.stride = settings.stride ?? state.stride;
  }

  /** Says how far it has got, until its first window is full. */
  get collecting(): string | undefined {
    return this.isFirst ? `collecting: ${this.filled} of ${this.state.window} samples` : undefined;
  }

  private restart(): void {
    this.filled = 0;
    this.skip = 0;
    this.isFirst = true;
  }

  /** A short list is a block, unless the settings or the lists before it show that it was meant to be a window. */
  private checkLength({ length, isList: cameAsList }: Samples, reset: boolean): void {
    const { window } = this.state;
    const { listsAre } = this.settings;
    const isShort = cameAsList && length < window;
    const seemsWindow = this.sends === 'windows' || (reset && this.resetWithShortList);
    if (isShort && (listsAre === 'auto' ? seemsWindow : listsAre === 'windows')) {
      throw new MachiningError(
        'bad-record',
        `The window is short: it has ${length} samples, and the model needs ${window}. If such lists are blocks of a stream, set listsAre to blocks.`,
      );
    }
    this.resetWithShortList = reset && isShort;
    if (cameAsList) this.sends = length === window ? (this.sends ?? 'windows') : 'blocks';
  }

  /** The samples' times, if they carry any: one for each, or one for all. */
  private timesOf({ columns, varies }: Samples): number[] | undefined {
    const { clock, inputs } = this.state;
    const cells = columns[inputs.length] as Cell[];
    if (!clock || cells.includes(null)) return undefined;
    const subject = `The field '${clock.column}'`;
    return (varies[inputs.length] ? cells : [cells[0]]).map((cell) =>
      clock.dates || Number.isNaN(cellNumber(cell))
        ? toMoment(cell, subject, this.settings.table.dateOrder)
        : cellNumber(cell),
    );
  }

  /** The samples before which time jumped. */
  private gapsIn(samples: Samples, stamps: Stamps): number[] {
    const { pace, settings, state } = this;
    const [times, { clock }] = [this.timesOf(samples), state];
    if (times && clock)
      return times.flatMap((time, i) => (pace.gapByClock(time, samples.length / times.length, clock) ? i : []));
    return pace.gapByMessage(stamps, samples.length, settings, settings.sampleRate ?? state.sampleRate) ? [0] : [];
  }

  private append({ columns }: Samples, from: number, to: number, windows: FullWindow[]): void {
    const { buffers } = this;
    const { window } = this.state;
    for (let at = from; at < to;) {
      const skipped = Math.min(this.skip, to - at);
      const end = Math.min(to, at + skipped + window - this.filled);
      this.skip -= skipped;
      buffers.forEach((buffer, input) => copy(columns[input], at + skipped, end, buffer, this.filled));
      this.filled += end - at - skipped;
      at = end;
      if (this.filled < window) continue;
      windows.push({ series: buffers.map((buffer) => buffer.slice()), isFirst: this.isFirst });
      for (const buffer of buffers) buffer.copyWithin(0, this.stride);
      this.filled = Math.max(0, window - this.stride);
      this.skip = Math.max(0, this.stride - window);
      this.isFirst = false;
    }
  }

  private accept(payload: unknown, stamps: Stamps, reset: boolean): FullWindow[] {
    if (reset) {
      this.restart();
      this.pace = new Pace();
    }
    const samples = readSamples(payload, this.fields, this.settings.table.gaps);
    this.checkLength(samples, reset);
    const gaps = this.gapsIn(samples, stamps);
    const windows: FullWindow[] = [];
    const isWindow = samples.isList && samples.length === this.state.window && this.settings.listsAre !== 'blocks';
    // A whole window is judged as it is, and alone.
    const starts = isWindow ? [0] : [...new Set([0, ...gaps])];
    starts.forEach((from, i) => {
      const isFirst = this.isFirst || gaps.includes(from);
      if (isWindow || gaps.includes(from)) this.restart();
      this.isFirst = isFirst;
      this.append(samples, from, starts[i + 1] ?? samples.length, windows);
    });
    return windows;
  }

  /** The windows that the payload completes. */
  take(payload: unknown, stamps: Stamps, reset: boolean): FullWindow[] {
    try {
      return this.accept(payload, stamps, reset);
    } catch (error) {
      // A refused block leaves a hole that no window may span. One sample is not worth a window.
      if (isList(payload) || Object.values(payload ?? {}).some(isList)) this.filled = 0;
      throw error;
    }
  }
}
