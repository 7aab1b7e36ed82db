// Splits windows for validation, with no sample on both sides.
import { range } from '../../statistics';
import { listNames } from '../../words';
import { byClass, splitsByRun, type Window } from './windows';

export interface Fold {
  heldOut: Int32Array;
  learnsFrom: Int32Array;
}

export interface Split {
  folds: Fold[];
  /** The classes that had to be split within a recording. */
  splitByTime: string[];
  description: string;
}

const FOLDS = 5;
/** Between a held-out window and any that is learned from, in windows. */
const GAP = 0.5;

const blockOf = (place: number, count: number) => Math.floor((place * FOLDS) / count);

/** Runs are dealt out in blocks of neighbours, apart for each class. A run counts for its rarest class. */
function foldsOfRuns(classes: Window[][]): Map<number, number> {
  const folds = new Map<number, number>();
  const runsOfClass = classes.map((own) => [...Map.groupBy(own, ({ run }) => run).keys()]);
  for (const runs of runsOfClass.sort((a, b) => a.length - b.length)) {
    runs.filter((run) => !folds.has(run)).forEach((run, i, { length }) => folds.set(run, blockOf(i, length)));
  }
  return folds;
}

export function splitWindows(windows: Window[], length: number, hasRuns: boolean): Split {
  const classes = [...byClass(windows).values()];
  const runFolds = foldsOfRuns(classes.filter(splitsByRun));
  const foldOf = new Map<Window, number | undefined>();
  /** For each fold, the span of starts that it may not learn from, by class. */
  const barred = Array.from({ length: FOLDS }, () => new Map<string, [from: number, to: number]>());
  const splitByTime: string[] = [];
  for (const own of classes) {
    for (const window of own) foldOf.set(window, runFolds.get(window.run));
    if (splitsByRun(own) && own.some((window) => foldOf.get(window) !== foldOf.get(own[0]))) continue;
    splitByTime.push(own[0].label);
    own.forEach((window, i) => {
      const { label, start } = window;
      const [fold, reach] = [blockOf(i, own.length), (1 + GAP) * length];
      foldOf.set(window, fold);
      barred[fold].set(label, [barred[fold].get(label)?.[0] ?? start - reach, start + reach]);
    });
  }
  const all = range(windows.length);
  const folds = barred
    .map((spans, fold) => ({
      heldOut: all.filter((i) => foldOf.get(windows[i]) === fold),
      learnsFrom: all.filter((i) => {
        const [from, to] = spans.get(windows[i].label) ?? [0, 0];
        return foldOf.get(windows[i]) !== fold && !(windows[i].start > from && windows[i].start < to);
      }),
    }))
    .filter(({ heldOut }) => heldOut.length > 0);
  const units = hasRuns ? `whole runs (${Map.groupBy(windows, ({ run }) => run).size} in all)` : 'contiguous rows';
  const byTime = `; ${listNames(splitByTime)} split by time, with a gap, for want of a second recording`;
  const description = `${folds.length} folds of ${splitByTime.length < classes.length ? units : 'contiguous rows'}`;
  return { folds, splitByTime, description: description + (splitByTime.length > 0 ? byTime : '') };
}
