import type { Trial } from '../../../../lib/workbench/answers';
import type { Content } from '../../dom';
import type { Form } from '../../form';
import type { Easel } from '../easel';

/** All that the panel knows of one kind of node. */
export interface TaskView<Report = object, Plots = object> {
  /** Sentences for a person who reads no further. */
  verdict(report: Report): string[];
  /** Labels and values, which also compare versions. */
  figures(report: Report): [string, string][];
  pictures(report: Report, plots: Plots | undefined, easel: Easel): Content;
  /** The fields of a record to type. Undefined where a record is a file. */
  inputs(report: Report, form: Form): string[] | undefined;
  /** For an answer that is more than named values. */
  answer?(trial: Trial): Content;
}
