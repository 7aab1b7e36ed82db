import { cellNumber, toCell, USUAL_GAPS, type Cell } from '../../table/cells';

const COMPARISONS = {
  '>=': (a: number, b: number) => a >= b,
  '<=': (a: number, b: number) => a <= b,
  '>': (a: number, b: number) => a > b,
  '<': (a: number, b: number) => a < b,
};
const SPELLINGS: Record<string, string> = {
  '≥': '>=',
  '≤': '<=',
  '=>': '>=',
  '=<': '<=',
  '==': '=',
  '≠': '!=',
  '<>': '!=',
};
const CLAUSE = /^([^<>=]+?)\s*(>=|<=|=>|=<|==|!=|<>|[≥≤≠<>=])\s*([^<>=]+)$/;

export interface Clause {
  column: string;
  operator: keyof typeof COMPARISONS | '=' | '!=';
  value: number | string;
}

/** What a row must meet to count as a good part. */
export interface Condition {
  text: string;
  clauses: Clause[];
}

export const comparesSize = ({ operator }: Clause): boolean => operator in COMPARISONS;

function parseClause(text: string): Clause | undefined {
  const [, name, spelling, operand] = CLAUSE.exec(text.trim()) ?? [];
  if (!name) return undefined;
  const unquote = (word: string) => word.replace(/^(["'])(.*)\1$/, '$2');
  const value = toCell(unquote(operand), USUAL_GAPS) ?? undefined;
  if (value === undefined) return undefined;
  const clause = { column: unquote(name), operator: (SPELLINGS[spelling] ?? spelling) as Clause['operator'], value };
  return comparesSize(clause) && Number.isNaN(cellNumber(value)) ? undefined : clause;
}

/** Reads `score >= 90` or `result = OK and burr < 0.1`. It is never run as code. */
export function parseCondition(text: string): Condition | undefined {
  const clauses = text.split(/\s+and\s+|\s*&&\s*/i).map(parseClause);
  return clauses.every((clause) => clause !== undefined) ? { text, clauses } : undefined;
}

function meetsClause({ operator, value }: Clause, cell: number | string): boolean {
  if (operator !== '=' && operator !== '!=') return COMPARISONS[operator](cellNumber(cell), cellNumber(value));
  return (String(cell).toLowerCase() === String(value).toLowerCase()) === (operator === '=');
}

/** Undefined when a gap leaves the outcome open. */
export function meets({ clauses }: Condition, cellOf: (column: string) => Cell): boolean | undefined {
  let open = false;
  for (const clause of clauses) {
    const cell = cellOf(clause.column);
    if (cell === null) open = true;
    else if (!meetsClause(clause, cell)) return false;
  }
  return open ? undefined : true;
}
