/** Reports the progress of a stage that runs from one share of the work to another. */
export const stage =
  (progress: (done: number) => void, from: number, to: number) =>
  (done: number): void =>
    progress(from + (to - from) * done);
