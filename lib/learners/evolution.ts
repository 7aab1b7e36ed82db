// Differential evolution in the unit cube, which needs no slopes and so suits forests, steps and categories.
import type { Random } from '../random';
import { clamp } from '../statistics';

export interface Evolution<Member> {
  /** It may move the genes, as to the nearest allowed value. */
  assess(genes: Float64Array): Member;
  /** Negative if the first is the better. */
  compare(a: Member, b: Member): number;
  /** Whether the best and a poor member are so alike that there is nothing more to find. */
  isSettled(best: Member, poor: Member): boolean;
  generations: number;
  random: Random;
}

/** A mutant heads for one of this share of the population. */
const ELITE = 0.2;
const CROSSOVER = 0.85;

export const randomGenes = (size: number, random: Random): Float64Array => new Float64Array(size).map(random);

export const populationFor = (size: number): number => clamp(12 + 4 * size, 20, 80);

/** Gives the last generation, best first. */
export function evolve<Member extends { genes: Float64Array }>(
  first: Member[],
  evolution: Evolution<Member>,
): Member[] {
  const { random, generations } = evolution;
  const compare = (a: Member, b: Member) => evolution.compare(a, b);
  let members = first.toSorted(compare);
  const draw = (share: number) => members[Math.floor(random() * share * members.length)].genes;
  for (let generation = 0; generation < generations; generation++) {
    if (evolution.isSettled(members[0], members[Math.floor(0.75 * members.length)])) break;
    members = members
      .map((parent) => {
        const [leader, a, b, own] = [draw(ELITE), draw(1), draw(1), parent.genes];
        const stride = 0.5 + 0.5 * random();
        const genes = own.slice();
        for (let i = 0; i < genes.length; i++) {
          // Clamping puts genes right on a bound, where best settings often lie.
          if (random() < CROSSOVER) genes[i] = clamp(own[i] + stride * (leader[i] - own[i] + a[i] - b[i]), 0, 1);
        }
        // Without a fresh gene now and then, a value that all members have lost could never return.
        if (random() < 0.1) genes[Math.floor(random() * genes.length)] = random();
        const child = evolution.assess(genes);
        return compare(child, parent) <= 0 ? child : parent;
      })
      .sort(compare);
  }
  return members;
}
