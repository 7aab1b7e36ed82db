import type { Engine } from '../../engine/engine';
import { MachiningError } from '../../errors';
import type { Prediction, Reason, Report } from '../../results';
import { evenlySpread, indexOfMost } from '../../statistics';
import type { Cell } from '../../table/cells';
import { toRecord } from '../../table/record';
import { field } from '../../values';
import { percent } from '../../words';
import { unlearnedReasons } from '../reports';
import type { Data, Model } from '../task';
import { cellsOf, recordOf, type Part } from './attributes';
import { Beam } from './beam';
import { calibrated } from './calibration';
import { agreementWith, byAgreement, supportOf, tally, type Vote } from './consensus';
import { NO_CONSTRAINTS, withMessage } from './constraints';
import { carryOver, Corrections } from './corrections';
import { familiarityOf, type Familiarity } from './familiarity';
import { blindGuesses, examplesOf, scoreOf } from './figures';
import { Habits } from './habits';
import { routeNetworkToOnnx } from './network-export';
import { Operations, type Route } from './operations';
import { PartIndex, type Neighbour } from './part-index';
import { decide, listen, type Sources } from './planner';
import { readParts, type WrittenPart } from './read-parts';
import { Rules } from './rules';
import { asGathered, type PlanSettings } from './settings';
import type { PlanState } from './state';

const [ALTERNATIVES, SIMILAR_PARTS] = [3, 5];
const MOST_EVALUATED = 5000;
/** Times the furthest that a past part is from its nearest. */
const UNLIKE = 1.5;

export class PlanModel implements Model<PlanSettings> {
  readonly operations: Operations;
  private readonly habits: Habits;
  private readonly sources: Sources;
  private readonly familiarities: Familiarity[];
  private corrections: Corrections | undefined;

  constructor(
    readonly state: PlanState,
    private readonly report: Report,
    engine: Engine,
  ) {
    const { attributes, parts, likeness } = state;
    this.operations = new Operations(state.operations);
    this.habits = new Habits(parts.map(({ route }) => route));
    const beam = new Beam(state.layout, state.weights, engine);
    this.sources = { beam, index: new PartIndex(parts, likeness.measures), likeness };
    this.familiarities = attributes.map((attribute, at) =>
      familiarityOf(
        attribute,
        parts.map(({ cells }) => cells[at]),
      ),
    );
  }

  tableParts(): WrittenPart[] {
    const { parts, fromTable } = this.state;
    return parts
      .slice(0, fromTable)
      .map(({ route, ...part }) => ({ ...part, group: null, operations: this.operations.decode(route) }));
  }

  /** Takes every correction so far, oldest first. */
  correct(written: Omit<WrittenPart, 'group'>[]): void {
    const parts = written.map(({ operations, ...part }): Part => ({
      ...part,
      route: this.operations.encode(operations),
    }));
    for (const { route } of parts) this.habits.add(route);
    this.corrections = parts.length > 0 ? new Corrections(parts, this.state, this.familiarities) : undefined;
  }

  private async draft(cells: Cell[], rules = new Rules(NO_CONSTRAINTS, this.operations, this.habits)) {
    const voices = await listen(this.sources, cells, rules);
    return { ...decide(voices, this.state.shares, this.state.layout.isPaper), voices };
  }

  private async corrected(draft: { route: Route; votes: Vote[] }, { part, distance }: Neighbour, rules: Rules) {
    const base = distance > 0 ? (await this.draft(part.cells)).route : undefined;
    const change = (route: Route) => rules.mend(base === undefined ? part.route : carryOver(base, part.route, route));
    return {
      route: change(draft.route),
      votes: tally(draft.votes.map(({ route, weight }) => ({ route: change(route), weight }))),
    };
  }

  /** A value that a correction has is no longer new. */
  private doubtsAbout(cells: Cell[], nearest: Neighbour, correction: Neighbour | undefined): Reason[] {
    const { attributes, likeness } = this.state;
    const doubts = this.familiarities.flatMap((known, at) =>
      correction?.gaps[2 * at] === 0 ? [] : (known.doubt(cells[at]) ?? []),
    );
    if (doubts.length > 0 || correction || nearest.distance <= UNLIKE * likeness.distances.furthest + 1) return doubts;
    const { name } = attributes[indexOfMost(nearest.gaps.map((gap, i) => gap * likeness.weights[i])) >> 1];
    return [{ code: 'unfamiliar', message: `No past part is like this one. The nearest differs most in '${name}'.` }];
  }

  private shown({ part, distance }: Neighbour) {
    const attributes = recordOf(part.cells, this.state.attributes);
    return { part: part.id, attributes, route: this.operations.decode(part.route), distance };
  }

  private async plan(payload: unknown, settings: PlanSettings): Promise<Prediction> {
    const { attributes, confidence: lines } = this.state;
    const { operations } = this;
    const record = toRecord(
      payload,
      attributes.map(({ name }) => name),
    );
    const cells = cellsOf(record, attributes, settings.table.gaps);
    const rules = new Rules(withMessage(settings.constraints, field(record, 'constraints')), operations, this.habits);
    const draft = await this.draft(cells, rules);
    const { neighbours } = draft.voices;
    const correction = this.corrections?.find(cells, neighbours);
    const { route, votes } = correction ? await this.corrected(draft, correction, rules) : draft;
    if (!route)
      throw new MachiningError('bad-value', 'The constraints forbid every operation that this part might have.');

    const isPlanners = correction?.distance === 0 && route === correction.part.route;
    const confidenceIn = (own: Route) => calibrated(lines.route, agreementWith(own, votes));
    const confidence = isPlanners ? 1 : confidenceIn(route);
    const names = operations.decode(route);
    const steps = supportOf(route, votes).map((support, i) => ({
      operation: names[i],
      confidence: isPlanners || i < rules.first.length ? 1 : calibrated(lines.step, support),
    }));
    const alternatives = byAgreement(votes)
      .filter((other) => other.route !== route)
      .slice(0, ALTERNATIVES)
      .map((other) => ({ route: operations.decode(other.route), confidence: confidenceIn(other.route) }));
    const reasons = [...unlearnedReasons(this.report), ...this.doubtsAbout(cells, neighbours[0], correction)];
    if (reasons.length === 0 && confidence < settings.minConfidence) {
      const message = `Only about ${percent(confidence)} of the steps are likely to be right, as similar parts took different routes.`;
      reasons.push({ code: 'unsure', message });
    }
    const similar = neighbours.slice(0, SIMILAR_PARTS).map((each) => this.shown(each));
    const details = { steps, alternatives, similar, ...(correction && { correction: this.shown(correction) }) };
    return { value: { route: names, confidence }, reasons, details };
  }

  newRun(settings: PlanSettings): (record: unknown) => Promise<Prediction> {
    return (record) => this.plan(record, settings);
  }

  async evaluate(data: Data, settings: PlanSettings): Promise<Record<string, unknown>> {
    const { attributes, parts: past } = this.state;
    const { parts: written, rows } = await readParts(data, data.gathered ? asGathered(settings) : settings, attributes);
    const operations = new Operations(this.operations.names);
    const parts = evenlySpread(written, MOST_EVALUATED).map((part) => ({
      ...part,
      route: operations.encode(part.operations),
    }));
    const proposed: Route[] = [];
    for (const { cells } of parts) proposed.push((await this.draft(cells)).route);
    const truths = parts.map(({ route }) => route);
    const { commonest } = blindGuesses(past.map(({ route }) => route));
    const score = scoreOf(proposed, truths);
    return {
      summary: `On ${parts.length} parts, a draft has ${percent(score.similarity)} of its steps right, and ${percent(score.exact)} of drafts need no change.`,
      rows,
      ...score,
      commonest: scoreOf(
        truths.map(() => commonest),
        truths,
      ),
      examples: examplesOf(parts, proposed, operations),
    };
  }

  toOnnx() {
    return this.state.layout.isPaper ? routeNetworkToOnnx(this.state) : undefined;
  }

  dispose(): Promise<void> {
    return this.sources.beam.dispose();
  }
}
