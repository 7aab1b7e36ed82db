// Kernel ridge regression on class indicators, with a Gaussian kernel.
import { clamp, deviation, indexOfLeast, mean, median, quantile, range, sum } from '../statistics';
import { fitTemperature, softmax } from '../validation/calibration';
import { squaredDistance } from '../vectors';
import { factorise, solve, triangle } from './cholesky';

/** A group counts by its weight, however many features it has. */
export interface FeatureGroup {
  values: Float32Array;
  weight: number;
}

export interface KernelClassifier {
  centre: Float64Array;
  scale: Float64Array;
  examples: Float32Array[];
  width: number;
  /** For each class, its share of the examples and each example's weight. */
  classes: { prior: number; weights: Float64Array }[];
  temperature: number;
  /** A squared distance to the nearest example that held-out examples stay well within. */
  familiarWithin: number;
}

export interface Classification {
  /** Near 1 for the true class and 0 for the others. */
  memberships: number[];
  probabilities: number[];
  unfamiliar: boolean;
}

const PENALTIES = [0.003, 0.03, 0.3];
/** In standard deviations. One wild feature must not put an example beyond the reach of all others. */
const FURTHEST = 6;

function standardise({ centre, scale }: Pick<KernelClassifier, 'centre' | 'scale'>, groups: FeatureGroup[]) {
  const standardised = new Float32Array(centre.length);
  let at = 0;
  for (const { values, weight } of groups) {
    const share = weight / Math.sqrt(values.length);
    for (let i = 0; i < values.length; i++, at++) {
      standardised[at] = share * clamp((values[i] - centre[at]) / scale[at], -FURTHEST, FURTHEST);
    }
  }
  return standardised;
}

const membershipsOf = (classes: KernelClassifier['classes'], kernel: ArrayLike<number>) =>
  classes.map(({ prior, weights }) => weights.reduce((total, weight, i) => total + weight * kernel[i], prior));

function fit(kernels: Float64Array[], labels: number[], rows: Int32Array, classCount: number, penalty: number) {
  const factor = new Float64Array(triangle(rows.length));
  rows.forEach((row, i) => {
    for (let j = 0; j <= i; j++) factor[triangle(i) + j] = kernels[row][rows[j]] + (i === j ? penalty : 0);
  });
  factorise(factor, rows.length);
  return Array.from({ length: classCount }, (_, label) => {
    const indicator = Float64Array.from(rows, (row) => Number(labels[row] === label));
    const prior = mean(indicator);
    const weights = new Float64Array(labels.length);
    const centred = indicator.map((value) => value - prior);
    solve(factor, centred).forEach((weight, i) => (weights[rows[i]] = weight));
    return { prior, weights };
  });
}

/** Also gives each example's answer from the fit that held out its fold. */
export function trainKernelClassifier(
  features: FeatureGroup[][],
  labels: number[],
  foldOf: Int32Array,
  progress: (done: number) => void,
): { classifier: KernelClassifier; heldOut: Classification[] } {
  const classCount = Math.max(...labels) + 1;
  const perFeature = (summary: (column: Float64Array) => number) =>
    Float64Array.from(
      features[0].flatMap(({ values }, group) =>
        Array.from(values, (_, i) => summary(Float64Array.from(features.map((groups) => groups[group].values[i])))),
      ),
    );
  const centre = perFeature(mean);
  const scale = perFeature((column) => Math.max(deviation(column), 1e-4));
  const examples = features.map((groups) => standardise({ centre, scale }, groups));
  const distances = examples.map(() => new Float64Array(examples.length));
  examples.forEach((example, i) => {
    for (let j = 0; j < i; j++) distances[i][j] = distances[j][i] = squaredDistance(example, examples[j]);
    progress((i / examples.length) ** 2 / 2);
  });
  const width = 2 * median(distances.map(median)) || 1;
  const kernels = distances.map((row) => row.map((distance) => Math.exp(-distance / width)));

  const all = range(examples.length);
  const trials = PENALTIES.map((penalty, trial) => {
    const fits = Array.from({ length: Math.max(...foldOf) + 1 }, (_, fold) => {
      progress((1 + trial / PENALTIES.length) / 2);
      const seen = all.filter((row) => foldOf[row] !== fold);
      return fit(kernels, labels, seen, classCount, penalty);
    });
    return kernels.map((kernel, row) => membershipsOf(fits[foldOf[row]], kernel));
  });
  const squaredError = (trial: number[][]) =>
    sum(trial.flatMap((memberships, row) => memberships.map((value, c) => (value - Number(c === labels[row])) ** 2)));
  const best = indexOfLeast(trials.map(squaredError));
  const temperature = fitTemperature(trials[best], labels);
  const nearest = distances.map((row, i) => Math.min(...row.filter((_, j) => foldOf[j] !== foldOf[i])));
  const classes = fit(kernels, labels, all, classCount, PENALTIES[best]);
  return {
    classifier: { centre, scale, examples, width, classes, temperature, familiarWithin: 1.5 * quantile(nearest, 0.99) },
    heldOut: trials[best].map((memberships) => ({
      memberships,
      probabilities: softmax(memberships, temperature),
      unfamiliar: false,
    })),
  };
}

export function classify(classifier: KernelClassifier, features: FeatureGroup[]): Classification {
  const standardised = standardise(classifier, features);
  const distances = classifier.examples.map((example) => squaredDistance(standardised, example));
  const kernel = distances.map((distance) => Math.exp(-distance / classifier.width));
  const memberships = membershipsOf(classifier.classes, kernel);
  return {
    memberships,
    probabilities: softmax(memberships, classifier.temperature),
    unfamiliar: Math.min(...distances) > classifier.familiarWithin,
  };
}
