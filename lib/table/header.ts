// Finds the names among a file's first rows, below any title and above any units.
import { MachiningError } from '../errors';
import { commonest } from '../statistics';
import { USUAL_GAPS } from './cells';
import { isClock, isDate } from './dates';

/** A cell as the file has it. Only a workbook has numbers. */
export type Written = string | number;

export interface Header {
  names: string[];
  /** The index of the header's row, and of the first row of data. */
  at: number;
  dataAt: number;
  /** Each channel is described in rows whose labels stand in a column of times, as in a scope's export. */
  hasLabelledRows: boolean;
}

type Kind = 'blank' | 'value' | 'word';

const VALUE = /^[+−-]?[\d\s'’.,]*\d[.,]?(e[+-]?\d+)?-?$/i;
const BODY_ROWS = 30;

/** Saving a file twice, with two delimiters, leaves runs of the other one. */
export const isBlank = (cell: Written): boolean => typeof cell === 'string' && /^[\s,;]*$/.test(cell);

function kindOf(cell: Written): Kind {
  const text = String(cell).trim();
  if (isBlank(cell) || USUAL_GAPS.hasText(text)) return 'blank';
  return VALUE.test(text) || isDate(text) || isClock(text) ? 'value' : 'word';
}

const count = (kinds: Kind[], wanted: Kind) => kinds.filter((kind) => kind === wanted).length;

/** A name that is used twice takes its symbol or unit from the rows below it. */
function toldApart(names: string[], below: Written[][]): string[] {
  const more = (at: number) => below.map((row) => String(row[at] ?? '').trim()).find(Boolean) ?? '';
  return names.map((name, at) =>
    name && names.indexOf(name) !== names.lastIndexOf(name) ? `${name} ${more(at)}`.trim() : name,
  );
}

export function findHeader(rows: Written[][]): Header | undefined {
  const filled = rows.flatMap((cells, at) => {
    const extent = cells.findLastIndex((cell) => !isBlank(cell)) + 1;
    return extent > 0 ? { at, cells, extent, kinds: cells.map(kindOf) } : [];
  });
  if (filled.length === 0) return undefined;
  const body = filled.slice(Math.max(filled.length >> 1, filled.length - BODY_ROWS));
  const width = commonest(body.map(({ extent }) => extent));
  const numeric = Array.from({ length: width }, (_, at) => at).filter((at) => {
    const kinds = body.map((row) => row.kinds[at]);
    return count(kinds, 'value') > count(kinds, 'word');
  });
  const inNumeric = ({ kinds }: (typeof filled)[number], wanted: Kind) =>
    numeric.filter((at) => kinds[at] === wanted).length;
  const isUnits = (row: (typeof filled)[number]) => inNumeric(row, 'value') === 0 && inNumeric(row, 'word') > 0;

  // A title is narrower than the data. Below it, names have more words than statistics or group headings do.
  let header = filled.find(({ extent }) => extent >= width) ?? filled[0];
  for (const row of filled) {
    const isWordier =
      count(row.kinds, 'word') > count(header.kinds, 'word') ||
      (row.at < header.at && count(row.kinds, 'word') > width / 2 && inNumeric(header, 'value') > 0);
    if (isWordier && isUnits(row) && inNumeric(row, 'word') > numeric.length / 2) header = row;
  }

  const below = filled.slice(filled.indexOf(header) + 1);
  const labelled = numeric[0] === 0 ? below.findIndex(({ kinds }) => kinds[0] !== 'word') : 0;
  const hasLabelledRows = labelled > 1 && below[labelled].at > below[labelled - 1].at + 1;
  const described = hasLabelledRows
    ? labelled
    : Math.max(
        0,
        below.findIndex((row) => !isUnits(row) && row.kinds.some((kind) => kind !== 'blank')),
      );
  const names = header.cells.map((cell) => (isBlank(cell) ? '' : String(cell).replace(/\s+/g, ' ').trim()));
  return {
    names: hasLabelledRows
      ? names
      : toldApart(
          names,
          below.slice(0, described).map(({ cells }) => cells),
        ),
    at: header.at,
    dataAt: below[described]?.at ?? header.at + 1,
    hasLabelledRows,
  };
}

export const hasWords = ({ names }: Header): boolean => names.some((name) => kindOf(name) === 'word');

/** Columns may be numbered, but a row of readings is no header. */
const isNumbering = (names: string[]) =>
  names
    .filter(Boolean)
    .every((name, at, all) => /^\d+$/.test(name) && (at === 0 || Number(name) > Number(all[at - 1])));

export function checkHeader(header: Header): void {
  const { names, at, hasLabelledRows } = header;
  if (!hasWords(header) && !isNumbering(names))
    throw new MachiningError(
      'bad-table',
      `Line ${at + 1} holds values, and no row above it names the columns. Add a header.`,
    );
  const repeated = names.find(
    (name, i) => name && names.indexOf(name) !== i && !(hasLabelledRows && name === names[0]),
  );
  if (repeated) throw new MachiningError('bad-table', `Two columns are called '${repeated}'. Rename one.`);
}
