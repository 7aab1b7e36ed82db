// How alike two sequences are. A sequence is a string with one character for each of its steps.
import { distance } from 'fastest-levenshtein';
import { addTo } from '../statistics';

/** 1 for the same steps, and 0 when every step of the longer has to be edited. */
export const editSimilarity = (a: string, b: string): number => 1 - distance(a, b) / Math.max(a.length, b.length, 1);

/** For each step of `a`, its place in `b` along their longest common subsequence, or -1. */
export function align(a: string, b: string): Int32Array {
  const width = b.length + 1;
  const common = new Uint16Array((a.length + 1) * width);
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1, at = i * width + j, step = a.charCodeAt(i); j >= 0; j--, at--) {
      common[at] = step === b.charCodeAt(j) ? common[at + width + 1] + 1 : Math.max(common[at + width], common[at + 1]);
    }
  }
  const places = new Int32Array(a.length).fill(-1);
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    if (a[i] === b[j]) places[i++] = j++;
    else if (common[(i + 1) * width + j] >= common[i * width + j + 1]) i++;
    else j++;
  }
  return places;
}

export function countRuns(sequence: string, length: number): Map<string, number> {
  const counts = new Map<string, number>();
  for (let at = 0; at + length <= sequence.length; at++) addTo(counts, sequence.slice(at, at + length), 1);
  return counts;
}

/** BLEU-1 to 4 over all pairs together, without smoothing (Papineni and others, 2002). */
export function bleu(pairs: { candidate: string; references: string[] }[]): number[] {
  let [length, wanted, logs] = [0, 0, 0];
  for (const { candidate, references } of pairs) {
    const offBy = (other: number) => Math.abs(other - candidate.length);
    length += candidate.length;
    wanted += references.map((each) => each.length).sort((a, b) => offBy(a) - offBy(b) || a - b)[0];
  }
  const brevity = length > 0 ? Math.min(1, Math.exp(1 - wanted / length)) : 0;
  return [1, 2, 3, 4].map((order) => {
    let [matched, total] = [0, 0];
    for (const { candidate, references } of pairs) {
      const allowed = references.map((each) => countRuns(each, order));
      for (const [run, count] of countRuns(candidate, order)) {
        matched += Math.min(count, Math.max(...allowed.map((counts) => counts.get(run) ?? 0)));
        total += count;
      }
    }
    logs += Math.log(matched / (total || 1));
    return brevity * Math.exp(logs / order);
  });
}
