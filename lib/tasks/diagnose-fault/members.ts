// The members of the stack: each describes a window in its own way, and has a learner that suits that.
import type { EngineSource, TensorData } from '../../engine/engine';
import { CLASS_FOREST_BINS, growClassForest } from '../../learners/class-forest';
import { rowOf } from '../../learners/features';
import { ForestVotes } from '../../learners/forest-votes';
import { fitClassifiers, logitsOf, type LinearClassifier, type Loss } from '../../learners/linear-classifier';
import { binFeatures, type Forest } from '../../learners/trees';
import { seededRandom } from '../../random';
import { intervalQuantiles } from '../../signals/interval-quantiles';
import { drawKernels, kernelShares, type RandomKernels } from '../../signals/random-kernels';
import type { Describe, Shape } from '../../signals/signal';
import { logSpectrum, SHORTEST_SPECTRUM } from '../../signals/spectrum';
import { clamp, range } from '../../statistics';
import { describeAll, heldOutBy, rowSetsOf, type Lesson, type Taught, type Voice } from './lesson';

export type Member =
  | { name: 'spectrum' | 'linear'; linear: LinearClassifier }
  | { name: 'kernels'; kernels: RandomKernels; linear: LinearClassifier }
  | { name: 'forest' | 'quantiles' | 'extra-trees'; forest: Forest }
  | { name: 'cnn'; weights: TensorData[] };

export type MemberName = Member['name'];

const TREES = 150;
/** Extremely randomised trees try many features, and a fold's score needs fewer of them. */
const TRIAL_TREES = 60;
/** A class without a vote is unlikely, not impossible. */
const SPARE_SHARE = 0.5 / TREES;

// Loaded on demand, since TensorFlow.js layers are slow to load and most stacks drop the network.
const cnn = () => require('./cnn') as typeof import('./cnn');

/** The cheapest come first. */
export function membersFor(method: 'auto' | 'paper', { length }: Shape): MemberName[] {
  if (method === 'paper') return ['forest', 'cnn'];
  if (length < SHORTEST_SPECTRUM) return ['linear', 'forest', 'extra-trees', 'cnn'];
  return ['spectrum', 'forest', 'quantiles', ...(length > SHORTEST_SPECTRUM ? ['kernels' as const] : []), 'cnn'];
}

/** Undefined where the learner takes the window's values as they are. */
function describerOf(name: MemberName, shape: Shape, kernels?: RandomKernels): Describe | undefined {
  if (kernels) return kernelShares(shape, kernels);
  if (name === 'spectrum') return logSpectrum(shape);
  return name === 'quantiles' ? intervalQuantiles(shape) : undefined;
}

const logitsOfShares = (shares: Float32Array) => Array.from(shares, (share) => Math.log(share + SPARE_SHARE));

async function teachLinear(lesson: Lesson, describe: Describe | undefined, loss: Loss) {
  const { signals, labels, classCount, folds, engine, progress } = lesson;
  const features = describeAll(signals, describe);
  progress(0.5);
  const fits = await fitClassifiers(features, labels, classCount, rowSetsOf(lesson), engine(), loss);
  const heldOut = heldOutBy(folds, (fold, row) => logitsOf(fits[fold], rowOf(features, row)));
  return { linear: fits[folds.length], heldOut };
}

/** The paper's member is a random forest, and the others are extremely randomised trees. */
function teachTrees(name: 'forest' | 'quantiles' | 'extra-trees', lesson: Lesson): Taught<Member> {
  const { signals, labels, classCount, folds, progress } = lesson;
  const features = describeAll(signals, describerOf(name, lesson.shape));
  const binned = binFeatures(features, range(features.width), CLASS_FOREST_BINS);
  const root = Math.floor(Math.sqrt(features.width));
  const extra = name !== 'forest';
  const options = { trees: TREES, classCount, extra, tried: extra ? clamp(features.width / 10, root, 2 * root) : root };
  const random = seededRandom(lesson.settings.seed);
  const shares = folds.map(({ heldOut, learnsFrom }, fold) => {
    progress((fold + 1) / (folds.length + 2));
    const trial = growClassForest(
      binned,
      labels,
      learnsFrom,
      extra ? { ...options, trees: TRIAL_TREES } : options,
      random,
    );
    return new ForestVotes(trial, classCount).shares(features, heldOut);
  });
  const heldOut = heldOutBy(folds, (fold, row) => logitsOfShares(rowOf(shares[fold], row)));
  const unseen: Int32Array[] = [];
  const forest = growClassForest(binned, labels, range(labels.length), options, random, (rows) => unseen.push(rows));
  if (extra) return { state: { name, forest }, heldOut };
  const scores = new ForestVotes(forest, classCount).outOfBagScores(unseen, features, labels);
  const outOfBag = scores.map((score, i) => ({ trees: i + 1, score })).filter(({ trees }) => trees % 10 === 0);
  return { state: { name, forest }, heldOut, figures: { outOfBag } };
}

/** The network, which costs as much as all the others, gives up where its first fold has more than `mostMistakes`. */
export async function teachMember(
  name: MemberName,
  lesson: Lesson,
  mostMistakes: number,
): Promise<Taught<Member> | undefined> {
  const { shape, signals } = lesson;
  if (name === 'cnn') {
    const taught = await cnn().teachCnn(lesson, mostMistakes);
    return taught && { ...taught, state: { name, weights: taught.state } };
  }
  if (name === 'kernels') {
    const random = seededRandom(lesson.settings.seed);
    const kernels = drawKernels(shape, () => rowOf(signals, Math.floor(random() * signals.rows)), random);
    const { linear, heldOut } = await teachLinear(lesson, describerOf(name, shape, kernels), 'squared');
    return { state: { name, kernels, linear }, heldOut };
  }
  if (name !== 'spectrum' && name !== 'linear') return teachTrees(name, lesson);
  const { linear, heldOut } = await teachLinear(lesson, describerOf(name, shape), 'logistic');
  return { state: { name, linear }, heldOut };
}

export async function loadMember(
  member: Member,
  shape: Shape,
  classCount: number,
  engine: EngineSource,
): Promise<Voice> {
  if (member.name === 'cnn') return cnn().loadCnn(member.weights, shape, classCount, engine());
  const kernels = member.name === 'kernels' ? member.kernels : undefined;
  const describe = describerOf(member.name, shape, kernels) ?? ((signal) => signal);
  if ('linear' in member) return { logits: (signal) => logitsOf(member.linear, describe(signal)) };
  const votes = new ForestVotes(member.forest, classCount);
  return {
    logits(signal) {
      const values = describe(signal);
      return logitsOfShares(votes.shares({ rows: 1, width: values.length, values }).values);
    },
  };
}
