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

  run<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.waiting >= this.capacity) {
      throw new MachiningError('busy', `${this.capacity} ${this.kind} are waiting already, so this one is refused.`);
    }
    this.waiting++;
    const result = this.tail.then(work);
    const finished = () => this.waiting--;
    this.tail = result.then(finished, finished);
    return result;
  }
}
