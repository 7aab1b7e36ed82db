// What models and trainings give back. These types are public, so they import nothing.

/** Why an answer needs a person. */
export interface Reason {
  code: string;
  message: string;
}

export interface Prediction<Value = unknown> {
  /** The model's best answer. */
  value: Value;
  /** Empty when nothing is in doubt. */
  reasons: Reason[];
  details: Record<string, unknown>;
}

/** What every training reports. A task adds its own figures. */
export interface Report {
  /** One sentence for a person. */
  summary: string;
  method: string;
  engine: string;
  /** Whether the model clearly beats a trivial guess on held-out data. */
  learnable: boolean;
  rows: { read: number; used: number; skipped: { reason: string; count: number }[] };
  /** How data was held out. */
  validation: string;
}
