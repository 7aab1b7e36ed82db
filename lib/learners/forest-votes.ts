// Counts the votes of a classification forest.
import { indexOfMost, range } from '../statistics';
import type { Matrix } from './features';
import { LEAF, type Forest } from './trees';

export class ForestVotes {
  /** Four words for each node: its feature, its left child, its threshold and its class. A leaf leads to itself. */
  private readonly words: Int32Array;
  private readonly floats: Float32Array;
  private readonly roots: Int32Array;

  constructor(
    { roots, feature, value, left }: Forest,
    private readonly classCount: number,
  ) {
    this.roots = roots;
    this.words = new Int32Array(4 * feature.length);
    this.floats = new Float32Array(this.words.buffer);
    for (let node = 0, at = 0; node < feature.length; node++, at += 4) {
      const isLeaf = feature[node] === LEAF;
      this.words[at] = isLeaf ? 0 : feature[node];
      this.words[at + 1] = isLeaf ? at : 4 * left[node];
      this.floats[at + 2] = isLeaf ? Infinity : value[node];
      this.words[at + 3] = isLeaf ? value[node] : 0;
    }
  }

  /** Four rows walk down the tree in step and without branches. `| 0` spares the checks for overflow. */
  private addVotes(tree: number, { values, width }: Matrix, rows: Int32Array, votes: Float32Array): void {
    const { words, floats, classCount } = this;
    const root = 4 * this.roots[tree];
    const last = rows.length - 1;
    for (let i = 0; i <= last; i += 4) {
      const startA = rows[i] * width;
      const startB = rows[Math.min(i + 1, last)] * width;
      const startC = rows[Math.min(i + 2, last)] * width;
      const startD = rows[Math.min(i + 3, last)] * width;
      let [a, b, c, d] = [root, root, root, root];
      for (let before = -1; a + b + c + d > before;) {
        before = a + b + c + d;
        a = (words[a | 1] + (+(values[(startA + words[a]) | 0] > floats[a | 2]) << 2)) | 0;
        b = (words[b | 1] + (+(values[(startB + words[b]) | 0] > floats[b | 2]) << 2)) | 0;
        c = (words[c | 1] + (+(values[(startC + words[c]) | 0] > floats[c | 2]) << 2)) | 0;
        d = (words[d | 1] + (+(values[(startD + words[d]) | 0] > floats[d | 2]) << 2)) | 0;
      }
      votes[rows[i] * classCount + words[a | 3]]++;
      if (i + 1 <= last) votes[rows[i + 1] * classCount + words[b | 3]]++;
      if (i + 2 <= last) votes[rows[i + 2] * classCount + words[c | 3]]++;
      if (i + 3 <= last) votes[rows[i + 3] * classCount + words[d | 3]]++;
    }
  }

  /** Each class's share of the votes, for every row of the features. Rows that are not asked for stay 0. */
  shares(features: Matrix, rows = range(features.rows)): Matrix {
    const values = new Float32Array(features.rows * this.classCount);
    for (let tree = 0; tree < this.roots.length; tree++) this.addVotes(tree, features, rows, values);
    for (let i = 0; i < values.length; i++) values[i] /= this.roots.length;
    return { rows: features.rows, width: this.classCount, values };
  }

  /** After each tree, the accuracy of the trees so far on rows that they had not seen. */
  outOfBagScores(unseen: Int32Array[], features: Matrix, labels: Uint8Array): number[] {
    const { classCount } = this;
    const votes = new Float32Array(features.rows * classCount);
    const isRight = new Int8Array(features.rows).fill(-1);
    let [judged, right] = [0, 0];
    return unseen.map((rows, tree) => {
      this.addVotes(tree, features, rows, votes);
      for (const row of rows) {
        if (isRight[row] < 0) judged++;
        else right -= isRight[row];
        right += isRight[row] = +(indexOfMost(votes, row * classCount, classCount) === labels[row]);
      }
      return right / (judged || 1);
    });
  }
}
