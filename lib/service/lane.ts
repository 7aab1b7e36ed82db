import { MachiningError } from '../errors';

/** Runs work in the order given, one piece at a time, and refuses more than it can hold. */
export class Lane {
  private tail: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  constructor(
    private readonly capacity: number,
    private readonly kind: string,
  ) {}

  /** Settles when all the work given so far is over. */
  get drained(): Promise<unknown> {
    return this.tail;
  }

  /** Work counts as `weight` pieces while it waits. */
  run<Result>(work: () => Promise<Result>, weight = 1): Promise<Result> {
    if (this.waiting >= this.capacity) {
      throw new MachiningError('busy', `The queue of ${this.kind} is full (${this.capacity}), so this one is refused.`);
    }
    this.waiting += weight;
    const result = this.tail.then(work);
    const finished = () => (this.waiting -= weight);
    this.tail = result.then(finished, finished);
    return result;
  }
}
