// Trains the members, and joins those that are worth keeping.
import { indexOfMost } from '../../statistics';
import { stage } from '../progress';
import { scoreOf, type Score } from './figures';
import { firstFoldMistakes, type Lesson, type Taught } from './lesson';
import { membersFor, teachMember, type Member, type MemberName } from './members';
import type { Prepared } from './prepare';
import { autoStack, paperStack, type Stacked } from './stack';

export interface MemberReport extends Partial<Score> {
  name: MemberName;
  /** A member is not tried once a cheaper one is flawless, as it could add nothing. One given up has no score. */
  status: 'kept' | 'dropped' | 'given up' | 'not tried';
}

export interface TaughtStack extends Stacked {
  members: Member[];
  reports: MemberReport[];
  /** Each kept member's held-out answers. */
  answers: string[][];
  figures: Record<string, unknown>;
}

const isFlawless = ({ score }: { score: Score }) => score.accuracy === 1;

/** The most mistakes on the first fold that are not clearly more than the best member's. */
function tolerableMistakes(lesson: Lesson, rivals: Taught<Member>[]): number {
  const fewest = Math.min(...rivals.map(({ heldOut }) => firstFoldMistakes(lesson, heldOut)));
  return fewest + Math.sqrt(fewest + 1);
}

export async function teachStack(lesson: Lesson, { windows, classes, classCounts }: Prepared): Promise<TaughtStack> {
  const { method } = lesson.settings;
  const names = membersFor(method, lesson.shape);
  const taught: (Taught<Member> & { answers: string[]; score: Score })[] = [];
  let givenUp: MemberName | undefined;
  for (const [i, name] of names.entries()) {
    // The forest is always grown, for its out-of-bag score.
    if (method === 'auto' && name !== 'forest' && taught.some(isFlawless)) break;
    const progress = stage(lesson.progress, i / names.length, (i + 1) / names.length);
    const mostMistakes = method === 'auto' ? tolerableMistakes(lesson, taught) : Infinity;
    const member = await teachMember(name, { ...lesson, progress }, mostMistakes);
    if (!member) {
      givenUp = name;
      break;
    }
    const answers = member.heldOut.map((logits) => classes[indexOfMost(logits)]);
    taught.push({ ...member, answers, score: scoreOf(windows, answers) });
  }
  const flawless = method === 'auto' ? taught.findIndex(isFlawless) : -1;
  const opinions = taught.slice(0, flawless + 1 || undefined).map(({ heldOut }) => heldOut);
  const { kept, ...stacked } =
    method === 'auto'
      ? await autoStack(opinions, lesson, classCounts)
      : { ...(await paperStack(opinions, lesson)), kept: [...names.keys()] };
  return {
    ...stacked,
    members: kept.map((i) => taught[i].state),
    answers: kept.map((i) => taught[i].answers),
    reports: names.map((name, i) => ({
      name,
      status: kept.includes(i) ? 'kept' : taught[i] ? 'dropped' : name === givenUp ? 'given up' : 'not tried',
      ...taught[i]?.score,
    })),
    figures: Object.fromEntries(taught.flatMap(({ figures = {} }) => Object.entries(figures))),
  };
}
