import { hash } from 'node:crypto';
import type { EngineSource } from '../../engine/engine';
import { within } from '../../errors';
import { openPicture, type Picture } from '../../pictures/picture';
import { listPictures } from '../../pictures/picture-set';
import type { Prediction, Reason, Report } from '../../results';
import { unlearnedReasons } from '../reports';
import type { Data, Model, OnnxExport } from '../task';
import { figuresOf, summaryOf, type Outcome } from './figures';
import { framedPixels, maskOf } from './frame';
import { boxRound, drawHeatMap } from './heat-map';
import type { Judge } from './method';
import { loadAuto } from './method-auto';
import { loadPaper } from './method-paper';
import { coarsen } from './planes';
import { flawOf } from './quality';
import type { InspectSettings } from './settings';
import type { InspectState } from './state';
import { sameName, unlabelledClass } from './survey';
import { judge, thresholdsOf, type Judgement } from './verdict';
import { differences, similarityOf, viewOf, type View } from './view';

export interface Inspection extends Prediction {
  value: Omit<Judgement, 'reasons'> & { similarity: number };
}

/** What is remembered of a camera from one picture to the next. */
export interface Camera {
  lastChecksum?: string;
}

const FROZEN: Reason = {
  code: 'frozen',
  message: 'The picture is the same as the one before, pixel for pixel. Is the camera frozen?',
};
const NO_PART: Reason = {
  code: 'no-part',
  message: 'The part is missing, out of place, or not the kind that was taught.',
};
const PROPORTION_SLACK = 1.2;

export class InspectionModel implements Model<InspectSettings> {
  private readonly mask: Uint8Array;

  private constructor(
    private readonly state: InspectState,
    private readonly report: Report,
    private readonly method: Judge,
  ) {
    this.mask = maskOf(state.frame);
  }

  static async load(state: InspectState, report: Report, engine: EngineSource): Promise<InspectionModel> {
    const { judge: stored, frame, classes } = state;
    const loading =
      stored.method === 'paper'
        ? loadPaper(stored, frame, classes, engine())
        : loadAuto(stored, frame, classes, engine());
    return new InspectionModel(state, report, await loading);
  }

  private unusable({ width, height }: Picture, view: View): Reason | undefined {
    const { proportions, leastQuality, worstMismatch } = this.state;
    if (width / height < proportions[0] / PROPORTION_SLACK || width / height > proportions[1] * PROPORTION_SLACK) {
      return {
        code: 'other-shape',
        message: `A picture of ${width} × ${height} has another shape than those that were taught.`,
      };
    }
    return flawOf(view.quality, leastQuality) ?? (view.mismatch > 0.1 + 2 * worstMismatch ? NO_PART : undefined);
  }

  async inspect(picture: Picture, settings: InspectSettings, camera: Camera = {}): Promise<Inspection> {
    const { state } = this;
    const { frame, alignment, classes } = state;
    const view = viewOf(await framedPixels(picture, frame), this.mask, alignment);
    const finding = await this.method.look(view);
    const thresholds = thresholdsOf(state, settings);
    const { reasons, ...judged } = judge(finding, state, thresholds);

    // Of the thumbnail, which leaves out a clock that the camera draws into an ignored region.
    const checksum = hash('sha256', view.thumbnail.values);
    const frozen = settings.frozenCheck && checksum === camera.lastChecksum;
    camera.lastChecksum = checksum;
    const doubts = [this.unusable(picture, view) ?? [], frozen ? FROZEN : [], unlearnedReasons(this.report)].flat();
    const verdict = doubts.length > 0 ? 'unsure' : judged.verdict;

    const own = classes.find(({ name, passes }) => name === judged.label && (passes || !state.scoring));
    const standard = own?.standard ?? alignment.standard;
    const heat = { map: finding.heat ?? coarsen(differences(view, standard)), frame, pose: view.pose };
    const box = thresholds && judged.score > thresholds.threshold ? boxRound(heat, picture) : undefined;
    const drawn = settings.heatMap === 'always' || (settings.heatMap === 'rejects' && verdict !== 'pass');
    return {
      value: { ...judged, verdict, similarity: similarityOf(view, standard) },
      reasons: [...doubts, ...reasons],
      details: {
        ...thresholds,
        ...(classes.length > 1 && {
          probabilities: Object.fromEntries(classes.map(({ name }, i) => [name, finding.probabilities[i]])),
        }),
        ...(box && { box }),
        ...(drawn && { heatMap: await drawHeatMap(picture, heat, box) }),
      },
    };
  }

  newRun(settings: InspectSettings): (record: unknown) => Promise<Inspection> {
    const camera: Camera = {};
    return async (record) => this.inspect(await openPicture(record, settings.maxMegapixels), settings, camera);
  }

  async evaluate({ source }: Data, settings: InspectSettings): Promise<Record<string, unknown>> {
    const { classes, scoring } = this.state;
    const outcomes: Outcome[] = [];
    for (const { picture, name, label = unlabelledClass(settings) } of listPictures(source)) {
      const { value } = await within(name, () => this.newRun({ ...settings, heatMap: 'never' })(picture));
      outcomes.push({
        ...value,
        name,
        truth: classes.find((each) => sameName(each.name, label)) ?? { name: label, passes: false },
      });
    }
    const figures = figuresOf(outcomes, Boolean(scoring));
    return {
      summary: summaryOf(figures),
      pictures: outcomes.length,
      ...thresholdsOf(this.state, settings),
      ...figures,
    };
  }

  toOnnx(): OnnxExport | undefined {
    return this.method.toOnnx?.();
  }

  dispose(): Promise<void> {
    return this.method.dispose();
  }
}
