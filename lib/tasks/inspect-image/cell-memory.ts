// A memory of good cells, and each new cell's distance to the nearest (after PatchCore, Roth and others, 2022).
import * as tf from '@tensorflow/tfjs-core';
import type { Engine, Program } from '../../engine/engine';
import type { Size } from '../../pictures/picture';
import type { Random } from '../../random';
import { sum } from '../../statistics';
import { areaOf } from './frame';

/** How many cells are remembered from each fold of good pictures. */
const MEMORY_PER_FOLD = 800;
const CANDIDATES = 32_000;
const CHOSEN_AT_ONCE = 40;
/** What the frame's longer side counts for, where the features' spread is about 1. */
const PLACE_WEIGHT = 1;

export interface CellLayout {
  grid: Size;
  dimensions: number;
}

/** A point is a cell's features and then its place. */
const pointWidth = ({ dimensions }: CellLayout) => dimensions + 2;

function writePoint(into: Float32Array, row: number, cells: Float32Array, cell: number, layout: CellLayout): void {
  const { grid, dimensions } = layout;
  const at = row * pointWidth(layout);
  const step = PLACE_WEIGHT / Math.max(grid.width, grid.height);
  for (let i = 0; i < dimensions; i++) into[at + i] = cells[cell * dimensions + i];
  into[at + dimensions] = step * (cell % grid.width);
  into[at + dimensions + 1] = step * Math.floor(cell / grid.width);
}

/** Takes points and a memory, and gives each point's squared distance to the nearest remembered one. */
function compileNearest(engine: Engine, layout: CellLayout, points: number, remembered: number): Promise<Program> {
  return engine.compile({
    inputs: [points, remembered].map((rows) => [rows, pointWidth(layout)]),
    compute({ inputs: [queries, memory] }) {
      const squares = (rows: tf.Tensor) => tf.sum(tf.square(rows), 1, true);
      // |q − m|² = |q|² − 2 (q·m − |m|² / 2). One more column lets a single product give the bracket.
      const left = tf.concat([queries, tf.ones([points, 1])], 1);
      const right = tf.concat([memory, tf.mul(squares(memory), -0.5)], 1);
      const closest = tf.max(tf.matMul(left, right, false, true), 1, true);
      return { outputs: [tf.relu(tf.sub(squares(queries), tf.mul(closest, 2)))] };
    },
  });
}

/** Draws cells with a chance that grows steeply with their distance from those drawn so far, so rare ones get in. */
async function chooseMemory(nearest: Program, pictures: Float32Array[], layout: CellLayout, random: Random) {
  const width = pointWidth(layout);
  const candidates = new Float32Array(CANDIDATES * width);
  for (let row = 0; row < CANDIDATES; row++) {
    writePoint(candidates, row, pictures[row % pictures.length], Math.floor(random() * areaOf(layout.grid)), layout);
  }
  const memory = new Float32Array(MEMORY_PER_FOLD * width);
  const chances = new Float64Array(CANDIDATES).fill(1e30);
  for (let first = 0; first < MEMORY_PER_FOLD; first += CHOSEN_AT_ONCE) {
    const spacing = sum(chances) / CHOSEN_AT_ONCE;
    for (let k = 0, row = 0, ahead = random() * spacing; k < CHOSEN_AT_ONCE; k++, ahead += spacing) {
      while (row < CANDIDATES - 1 && ahead > chances[row]) ahead -= chances[row++];
      memory.set(candidates.subarray(row * width, (row + 1) * width), (first + k) * width);
    }
    const [squares] = await nearest.run([candidates, memory.slice(first * width, (first + CHOSEN_AT_ONCE) * width)]);
    for (let row = 0; row < CANDIDATES; row++) chances[row] = Math.min(chances[row], squares[row] ** 2);
  }
  return memory;
}

export async function chooseMemories(engine: Engine, folds: Float32Array[][], layout: CellLayout, random: Random) {
  const nearest = await compileNearest(engine, layout, CANDIDATES, CHOSEN_AT_ONCE);
  try {
    const memories: Float32Array[] = [];
    for (const pictures of folds) memories.push(await chooseMemory(nearest, pictures, layout, random));
    return memories;
  } finally {
    await nearest.dispose();
  }
}

export interface MemorySearch {
  distances(cells: Float32Array, memories: Float32Array[]): Promise<Float32Array>;
  dispose(): Promise<void>;
}

export async function memorySearch(engine: Engine, layout: CellLayout): Promise<MemorySearch> {
  const count = areaOf(layout.grid);
  const nearest = await compileNearest(engine, layout, count, MEMORY_PER_FOLD);
  return {
    async distances(cells, memories) {
      const points = new Float32Array(count * pointWidth(layout));
      for (let cell = 0; cell < count; cell++) writePoint(points, cell, cells, cell, layout);
      const least = new Float32Array(count).fill(Infinity);
      for (const memory of memories) {
        const [squares] = await nearest.run([points, memory]);
        for (let cell = 0; cell < count; cell++) least[cell] = Math.min(least[cell], squares[cell]);
      }
      return least.map(Math.sqrt);
    },
    dispose: () => nearest.dispose(),
  };
}
