import type { EngineSource } from '../../engine/engine';
import type { DenseEnsemble, DensePredictor } from '../../learners/dense-network';
import { rowOf, type Features } from '../../learners/features';
import { predictForest } from '../../learners/forest';
import type { Forest } from '../../learners/trees';
import { predictLinear, type LinearWeights } from '../../learners/ridge';
import { range } from '../../statistics';

/** One target's prediction is the sum of these parts, in standardised units. */
export interface TargetMix {
  /** All the ridge fits in the blend, already weighted and added up. */
  linear?: LinearWeights;
  forest?: { share: number; trees: Forest };
  networkShare: number;
}

export interface Mix {
  targets: TargetMix[];
  network?: DenseEnsemble;
}

export const TABLE_BATCH = 256;

/** TensorFlow.js takes a while to load, and a model without a network never needs it. */
export const denseNetworks = () =>
  require('../../learners/dense-network') as typeof import('../../learners/dense-network');

export class Predictor {
  private constructor(
    private readonly mix: Mix,
    private readonly network: DensePredictor | undefined,
  ) {}

  static async open(mix: Mix, engine: EngineSource, batchSize: number): Promise<Predictor> {
    return new Predictor(mix, mix.network && (await denseNetworks().densePredictor(engine(), mix.network, batchSize)));
  }

  /** Each target's value for each row. */
  async predict(features: Features): Promise<number[][]> {
    const { targets } = this.mix;
    const networkAnswers = await this.network?.predict(features, range(features.rows));
    return targets.map(({ linear, forest, networkShare }, t) => {
      const answers: number[] = [];
      for (let row = 0; row < features.rows; row++) {
        let answer = networkAnswers ? networkShare * networkAnswers[row * targets.length + t] : 0;
        if (linear) answer += predictLinear(linear, rowOf(features, row));
        if (forest) answer += forest.share * predictForest(forest.trees, rowOf(features, row));
        answers.push(answer);
      }
      return answers;
    });
  }

  async dispose(): Promise<void> {
    await this.network?.dispose();
  }
}
