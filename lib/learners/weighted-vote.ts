// A logistic regression that joins several members' logits, with one positive weight for each member and an intercept
// for each class. A free regression needs many more runs, and learns to turn a member's errors round.
import { evenlySpread, range, sum } from '../statistics';
import { softmax } from '../validation/calibration';
import type { LinearClassifier } from './linear-classifier';
import { minimise } from './minimise';

const MOST_ROWS = 3000;
/** Neighbouring rows err together, so beyond this many they say little more. */
const MOST_EVIDENCE = 100;

/**
 * An input holds each member's logits in turn. The classes weigh as `priors` say, whatever their rows' numbers. The
 * members' weights are drawn towards equal shares. Also gives the mean log loss.
 */
export async function fitVote(inputs: ArrayLike<number>[], labels: Uint8Array, rows: Int32Array, priors: number[]) {
  const classCount = priors.length;
  const members = inputs[0].length / classCount;
  const evidence = Math.min(rows.length, MOST_EVIDENCE);
  const cases = priors.flatMap((prior, label) => {
    const own = evenlySpread(
      [...rows].filter((row) => labels[row] === label),
      Math.ceil(MOST_ROWS / classCount),
    );
    return own.map((row) => ({ input: inputs[row], label, weight: (evidence * prior) / sum(priors) / own.length }));
  });
  const at = (point: Float64Array) => ({
    intercepts: priors.map((prior, label) => Math.log(prior) + point[label]),
    shares: Array.from(range(members), (member) => Math.exp(point[classCount + member]) / members),
  });
  const penaltyAt = (point: Float64Array) => sum(point.map((value) => (value * value) / 2));

  function slopeAt(point: Float64Array) {
    const { intercepts, shares } = at(point);
    const gradient = point.slice();
    let loss = penaltyAt(point);
    for (const { input, label: truth, weight } of cases) {
      const logits = intercepts.map((intercept, label) =>
        shares.reduce((total, share, member) => total + share * input[member * classCount + label], intercept),
      );
      softmax(logits, 1).forEach((chance, label) => {
        if (label === truth) loss -= weight * Math.log(chance);
        const error = weight * (chance - Number(label === truth));
        gradient[label] += error;
        shares.forEach((share, i) => (gradient[classCount + i] += error * share * input[i * classCount + label]));
      });
    }
    return { loss, gradient };
  }

  const { point, loss } = await minimise(new Float64Array(classCount + members), slopeAt, 50);
  const { intercepts, shares } = at(point);
  const linear: LinearClassifier = intercepts.map((intercept, label) =>
    Float64Array.from([
      ...shares.flatMap((share) => priors.map((_, other) => (other === label ? share : 0))),
      intercept,
    ]),
  );
  return { linear, loss: (loss - penaltyAt(point)) / evidence };
}
