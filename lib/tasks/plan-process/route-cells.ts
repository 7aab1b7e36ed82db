// A route as it is written in one cell, or given as a list.
import { MachiningError, mustBe } from '../../errors';
import { toCell, type Gaps } from '../../table/cells';

/** The surest come first, since an operation's name may itself hold a comma or a slash. */
const SEPARATORS = ['-->', '->', '=>', '→', '>', '＞', '|', '\n', ';', '；', '、', '—', ' - ', ',', '，'];
export const USUAL_SEPARATOR = '>';
const MOST_STEPS = 500;

/** The first that is in a good share of the routes. */
export function findSeparator(routes: unknown[], column: string): string {
  const texts = routes.filter((route) => typeof route === 'string' && route.trim() !== '') as string[];
  if (texts.length === 0) return USUAL_SEPARATOR;
  const found = SEPARATORS.find((mark) => texts.filter((text) => text.includes(mark)).length >= texts.length / 4);
  if (found) return found;
  throw new MachiningError(
    'bad-table',
    `In '${column}', nothing seems to separate operations, as in '${texts[0].slice(0, 60)}'. Set separator or, for a table with a row for each operation, part and sequence.`,
  );
}

export function checkedSteps(names: string[], subject: string): string[] {
  if (names.length <= MOST_STEPS) return names;
  throw mustBe('too-large', subject, `at most ${MOST_STEPS} steps`, names);
}

/** Empty for a gap. */
export function splitRoute(given: unknown, separator: string, gaps: Gaps, subject: string): string[] {
  const pieces: unknown[] = Array.isArray(given) ? given : typeof given === 'string' ? given.split(separator) : [given];
  const names = pieces.flatMap((piece) => {
    const cell = toCell(piece, gaps);
    if (cell === undefined) throw mustBe('bad-value', subject, 'operations, as text or a list', piece);
    return cell === null ? [] : String(cell);
  });
  return checkedSteps(names, subject);
}
