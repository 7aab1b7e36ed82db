// What the editor gets from its routes. The browser's code shares these types, so they import nothing.

export interface ColumnProfile {
  name: string;
  type: 'number' | 'text' | 'date' | 'empty';
  gaps: number;
  /** Of numbers and dates. */
  range?: [number, number] | [string, string];
  /** The first few different values of a text. */
  examples: string[];
  /** Why a model should not learn from it. */
  flaw?: 'counter' | 'constant' | 'serial';
  /** The columns that say the same. */
  twins: string[];
  /** Values that look like marks for a gap, such as -999 or ERR. */
  suspects: string[];
}

export interface TablePreview {
  rowCount: number;
  columns: ColumnProfile[];
  rows: Record<string, unknown>[];
  /** A column or a list of them, for each of the form's fields. */
  guesses: Record<string, string | string[] | undefined>;
}

export interface Preview {
  /** The file or folder, without its path. */
  name: string;
  /** For a folder. The label of files outside any subfolder is ''. */
  classes?: { label: string; count: number; picture?: string }[];
  table?: TablePreview;
}

export interface Version {
  version: number;
  trainedAt: string;
  method: string;
  learnable: boolean;
  summary: string;
  active: boolean;
}

export interface StoredReport<Figures = object, Plots = object> {
  version: number;
  trainedAt: string;
  report: Figures & {
    summary: string;
    method: string;
    learnable: boolean;
    validation: string;
    rows: { read: number; used: number; skipped: { reason: string; count: number }[] };
  };
  plots?: Plots;
}

export interface Failure {
  code: string;
  message: string;
}

export interface TrainingState {
  /** From 0 to 1, while it runs. */
  done?: number;
  secondsLeft?: number;
  version?: number;
  error?: Failure;
}

/** Pictures in it are data URLs. */
export interface Trial {
  port: 1 | 2 | 3;
  payload?: unknown;
  details?: { reasons?: Failure[] } & Record<string, unknown>;
}
