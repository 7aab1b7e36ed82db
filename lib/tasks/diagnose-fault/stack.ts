// Joins the members' answers by a class-balanced logistic regression on their out-of-fold probabilities.
import { rowOf } from '../../learners/features';
import { fitClassifiers, logitsOf, type LinearClassifier } from '../../learners/linear-classifier';
import { fitVote } from '../../learners/weighted-vote';
import { evenlySpread, range } from '../../statistics';
import { fitTemperature, softmax } from '../../validation/calibration';
import { heldOutBy, rowSetsOf, type Lesson } from './lesson';

export interface Stack {
  /** For each member. */
  temperatures: number[];
  /** The paper's regression takes probabilities. That of `auto` takes their logarithms. */
  takesLogs: boolean;
  linear: LinearClassifier;
  /** Turns the balanced logits into calibrated ones. */
  calibration: LinearClassifier;
}

export interface Stacked {
  stack: Stack;
  /** Each window's balanced logits, from the regression that had not seen it. */
  heldOut: number[][];
}

type Reading = Pick<Stack, 'temperatures' | 'takesLogs'>;
/** For each member, each window's logits. */
type Opinions = number[][][];

/** No member can veto a class. */
const LEAST_CHANCE = 0.005;
const ROWS_FOR_A_TEMPERATURE = 3000;
/** A member earns its time by lowering the log loss this much. */
const WORTHWHILE = 0.003;

function inputsOf({ temperatures, takesLogs }: Reading, logits: number[][]): number[] {
  const chances = logits.flatMap((member, i) => softmax(member, temperatures[i]));
  return takesLogs ? chances.map((chance) => Math.log(chance + LEAST_CHANCE)) : chances;
}

/** Takes each member's logits for one window. */
export const balancedLogits = (stack: Stack, logits: number[][]): number[] =>
  logitsOf(stack.linear, inputsOf(stack, logits));

export const calibrated = ({ calibration }: Stack, balanced: number[]): number[] =>
  softmax(logitsOf(calibration, balanced), 1);

function temperatureOf(logits: number[][], labels: Uint8Array): number {
  const rows = evenlySpread(range(labels.length), ROWS_FOR_A_TEMPERATURE);
  return fitTemperature(
    rows.map((row) => logits[row]),
    rows.map((row) => labels[row]),
  );
}

const allInputs = (opinions: Opinions, reading: Reading) =>
  opinions[0].map((_, row) =>
    inputsOf(
      reading,
      opinions.map((member) => member[row]),
    ),
  );

/** It is calibrated by a temperature alone, which leaves the paper's choice of class as it is. */
export async function paperStack(opinions: Opinions, lesson: Lesson): Promise<Stacked> {
  const { labels, classCount, folds, engine } = lesson;
  const reading = { temperatures: opinions.map(() => 1), takesLogs: false };
  const inputs = allInputs(opinions, reading);
  const features = { rows: labels.length, width: inputs[0].length, values: new Float32Array(inputs.flat()) };
  const fits = await fitClassifiers(features, labels, classCount, rowSetsOf(lesson), engine());
  const heldOut = heldOutBy(folds, (fold, row) => logitsOf(fits[fold], rowOf(features, row)));
  const temperature = temperatureOf(heldOut, labels);
  const calibration = fits[0].map((_, label) => new Float64Array(classCount + 1).with(label, 1 / temperature));
  return { stack: { ...reading, linear: fits[folds.length], calibration }, heldOut };
}

/** Members come cheapest first, and the dearest is the first to go. `classCounts` are those before any thinning. */
export async function autoStack(opinions: Opinions, { labels, folds }: Lesson, classCounts: number[]) {
  const temperatures = opinions.map((logits) => temperatureOf(logits, labels));
  const [everyRow, balanced] = [range(labels.length), classCounts.map(() => 1)];
  async function attempt(kept: number[]) {
    const reading = { temperatures: kept.map((member) => temperatures[member]), takesLogs: true };
    const inputs = allInputs(
      kept.map((member) => opinions[member]),
      reading,
    );
    return { kept, reading, inputs, ...(await fitVote(inputs, labels, everyRow, balanced)) };
  }
  const whole = await attempt([...opinions.keys()]);
  let best = whole;
  for (let member = opinions.length - 1; member >= 0 && best.kept.length > 1; member--) {
    const without = await attempt(best.kept.filter((other) => other !== member));
    if (without.loss < Math.min(whole.loss, best.loss) + WORTHWHILE) best = without;
  }
  const { kept, reading, inputs, linear } = best;
  const trials = await Promise.all(folds.map(({ learnsFrom }) => fitVote(inputs, labels, learnsFrom, balanced)));
  const heldOut = heldOutBy(folds, (fold, row) => logitsOf(trials[fold].linear, inputs[row]));
  const fitted = inputs.map((input) => logitsOf(linear, input));
  const calibration = (await fitVote(fitted, labels, everyRow, classCounts)).linear;
  return { stack: { ...reading, linear, calibration }, heldOut, kept };
}
