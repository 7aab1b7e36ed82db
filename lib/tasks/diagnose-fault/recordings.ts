// Reads a long table, or a folder of recordings for each class, into unbroken stretches of one class each.
import { statSync } from 'node:fs';
import { filesByClass } from '../../class-folders';
import { MachiningError, within } from '../../errors';
import { pick, range, sum } from '../../statistics';
import type { Column } from '../../table/column';
import { readTable, type TableSource } from '../../table/read-table';
import { intervals, inTimeOrder, rowsByGroup } from '../../table/row-order';
import type { Table } from '../../table/table';
import { timesOf } from '../../table/times';
import { isRecord } from '../../values';
import type { Series } from './channels';
import { classKey, unlabelledClass } from './classes';
import { clockOf, type Clock } from './clock';
import { checkUnlabelled, findInputs, findRoles, TAKE_FIELD, type Roles } from './columns';
import type { DiagnoseSettings } from './settings';

export interface Stretch {
  start: number;
  length: number;
  label: string;
  /** Validation keeps the stretches of a run together. */
  run: number;
}

export interface Recordings {
  roles: Roles;
  clock: Clock | undefined;
  /** For each input, the samples of all stretches end to end. */
  series: Series[];
  stretches: Stretch[];
  /** Whether a column or the files told the runs apart. If not, each stretch stands for one. */
  hasRuns: boolean;
  rowsRead: number;
}

/** What people leave beside recordings. */
const NOTES = /(^|[\\/])(readme|licen[cs]e)[^\\/]*$|\.(png|jpe?g|pdf|json)$/i;

function joinNumbers(parts: Float64Array[]): Float64Array {
  const whole = new Float64Array(sum(parts.map(({ length }) => length)));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

const joined = (parts: Series[]): Series =>
  parts.every((part) => part instanceof Float64Array) ? joinNumbers(parts) : (parts as string[][]).flat();

function seriesOf(column: Column, isCategory: boolean, rows: number[]): Series {
  if (!isCategory) return pick(column.asNumbers(), rows);
  const names = column.asCategories();
  return rows.map((row) => names[row]);
}

class Collector {
  private roles: Roles | undefined;
  private inputs: Roles['inputs'] | undefined;
  private clock: Clock | undefined;
  private readonly parts: Series[][] = [];
  private readonly stretches: Stretch[] = [];
  /** The first spelling of each class, by its key and by every spelling met. */
  private readonly spellings = new Map<string, string>();
  private hasRuns = false;
  private runs = 0;
  private samples = 0;
  private rowsRead = 0;

  constructor(
    private readonly settings: DiagnoseSettings,
    private readonly trained: Roles | undefined,
  ) {
    this.inputs = trained?.inputs;
  }

  /** The columns of the model, or of the first file. */
  get names(): string[] {
    const { label, group, time } = this.trained ?? this.roles ?? {};
    return [...(this.inputs ?? []).map(({ name }) => name), label, group, time].filter((name) => name !== undefined);
  }

  private spelling(label: string): string {
    const { spellings } = this;
    const known = spellings.get(label);
    if (known) return known;
    const first = spellings.get(classKey(label)) ?? label;
    spellings.set(classKey(label), first).set(label, first);
    return first;
  }

  /** Each run's rows in order, and whether a row follows on from the one before. */
  private runsOf(table: Table, { group, time }: Roles) {
    const times = time ? timesOf(table, time, this.settings.table.dateOrder) : undefined;
    const timed = range(table.rowCount).filter((row) => !Number.isNaN(times?.[row]));
    const runs = rowsByGroup(table, group, timed);
    if (!time || !times) {
      const takes = table.names.includes(TAKE_FIELD) ? table.column(TAKE_FIELD).asNumbers() : undefined;
      return { runs, follows: (row: number, before: number) => takes?.[row] === takes?.[before] };
    }
    const dates = table.column(time).kind === 'text';
    for (const rows of runs) inTimeOrder(rows, times, true);
    const clock = clockOf(time, dates, joinNumbers(runs.map((rows) => intervals(rows, times))));
    this.clock ??= clock;
    const longest = clock?.longestStep ?? 0;
    const follows = (row: number, before: number) =>
      times[row] >= times[before] && times[row] - times[before] <= longest;
    return { runs, follows };
  }

  /** A file of a folder is one run, unless it has a column for runs. */
  add(table: Table, file?: { label: string | undefined }): void {
    const { settings, stretches } = this;
    const found = findRoles(table.names, settings, this.trained);
    const roles = { ...found, inputs: (this.inputs ??= findInputs(table, found, settings)) };
    // A form may name columns for tables, which files that are one run of one class have no need of.
    if (file?.label && !table.names.includes(roles.label ?? '')) roles.label = undefined;
    if (file && !table.names.includes(roles.group ?? '')) roles.group = undefined;
    if (file && !file.label && !roles.label) {
      throw new MachiningError('bad-table', "It has no class. Move it to a subfolder with its class's name.");
    }
    if (!file && !roles.label) checkUnlabelled(table, roles);
    this.roles ??= roles;
    this.hasRuns = Boolean(file ?? roles.group);
    this.rowsRead += table.rowCount;

    const labels = roles.label && !file?.label ? table.column(roles.label).asCategories() : undefined;
    const { runs, follows } = this.runsOf(table, roles);
    const kept: number[] = [];
    for (const rows of runs) {
      let stretch: Stretch | undefined;
      this.runs++;
      rows.forEach((row, i) => {
        const given = labels ? labels[row] : (file?.label ?? unlabelledClass(settings.healthy));
        if (given === null) return void (stretch = undefined);
        const label = this.spelling(given);
        if (stretch?.label !== label || !follows(row, rows[i - 1])) {
          stretch = { start: this.samples, length: 0, label, run: this.hasRuns ? this.runs : stretches.length };
          stretches.push(stretch);
        }
        stretch.length++;
        this.samples++;
        kept.push(row);
      });
    }
    this.parts.push(roles.inputs.map(({ name, isCategory }) => seriesOf(table.column(name), isCategory, kept)));
  }

  finish(): Recordings {
    const { roles, clock, stretches, hasRuns, rowsRead, parts } = this;
    if (!roles) throw new MachiningError('too-little-data', 'The folder has no CSV files in subfolders for classes.');
    if (stretches.length === 0) throw new MachiningError('too-little-data', 'No row has a label, a run and a time.');
    const series = parts.length > 1 ? roles.inputs.map((_, i) => joined(parts.map((part) => part[i]))) : parts[0];
    return { roles, clock, series, stretches, hasRuns, rowsRead };
  }
}

const isFolder = (source: unknown): source is { filename: string } =>
  isRecord(source) && Boolean(statSync(String(source.filename), { throwIfNoEntry: false })?.isDirectory());

/** `trained` are the roles of a model that is to be scored. */
export async function readRecordings(
  source: TableSource,
  settings: DiagnoseSettings,
  trained?: Roles,
): Promise<Recordings> {
  const collector = new Collector(settings, trained);
  if (!isFolder(source)) collector.add(await readTable(source, settings.table, collector.names));
  for (const file of isFolder(source) ? filesByClass(source.filename) : []) {
    if (NOTES.test(file.name)) continue;
    await within(file.name, async () => collector.add(await readTable(file, settings.table, collector.names), file));
  }
  return collector.finish();
}
