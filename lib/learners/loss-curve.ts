import { mean } from '../statistics';

const USUAL_POINTS = 50;

/** The mean loss over each stretch of a training's steps, for its report. */
export class LossCurve {
  private readonly stretches: number[][] = [];

  constructor(private readonly stepsPerPoint: number) {}

  static over(steps: number): LossCurve {
    return new LossCurve(Math.ceil(steps / USUAL_POINTS));
  }

  add(step: number, loss: number): void {
    (this.stretches[Math.floor(step / this.stepsPerPoint)] ??= []).push(loss);
  }

  get points(): number[] {
    return this.stretches.map(mean);
  }
}
