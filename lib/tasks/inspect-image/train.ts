import { MachiningError } from '../../errors';
import { listPictures } from '../../pictures/picture-set';
import { countsOf, evenlySpread, median } from '../../statistics';
import { classifiesClearly, ranksClearly } from '../../validation/classification-metrics';
import { stage } from '../progress';
import { rowCounts } from '../reports';
import type { Data, Trained, TrainingContext } from '../task';
import { learnAlignment, type Alignment } from './alignment';
import { figuresOf, summaryOf, type Figures } from './figures';
import { maskOf } from './frame';
import type { Lesson } from './method';
import { LEAST_DEFECTS, trainAuto } from './method-auto';
import { trainPaper } from './method-paper';
import { InspectionModel } from './model';
import { FOLDS, pictureFolds } from './picture-folds';
import { meanPlane, type Planes } from './planes';
import { liveLimits } from './quality';
import { onScale, scaleOf } from './score-scale';
import type { InspectSettings } from './settings';
import type { InspectState } from './state';
import { classesOf, overlapped, Survey, type Surveyed } from './survey';
import { judge, thresholdsOf } from './verdict';
import { glanceAt, viewOf } from './view';
import { drawWorst } from './worst-pictures';

const LEAST_PICTURES = 10;
/** With fewer good pictures, a threshold for 1 false reject in 20 is a guess. */
const LEAST_TO_CALIBRATE = 19;
const PICTURES_FOR_STANDARD = 40;
const MOST_NAMED = 100;

function needEnough(good: Surveyed[], all: Surveyed[]): void {
  const somePass = good.length > 0;
  const { length } = somePass ? good : all;
  if (length >= LEAST_PICTURES) return;
  const kind = somePass ? 'different good pictures' : 'different pictures';
  throw new MachiningError(
    'too-little-data',
    `Training needs at least ${LEAST_PICTURES} ${kind}, and 30 or more are better; got ${length}.`,
  );
}

/** Why the model should not be trusted, if it should not. */
function doubtAbout(
  { scores: { good, bad }, classes }: Figures,
  goodCount: number,
  method: string,
): string | undefined {
  if (goodCount === 0) return classifiesClearly(classes) ? undefined : 'It cannot tell the classes apart.';
  if (goodCount < LEAST_TO_CALIBRATE)
    return `${goodCount} good pictures are too few to set a threshold; give 30 or more.`;
  const measured = bad.length >= LEAST_DEFECTS || method === 'paper';
  return measured && !ranksClearly(good, bad) ? 'It cannot clearly tell the defects from good parts.' : undefined;
}

async function alignmentFor(good: Surveyed[], all: Surveyed[], mask: Uint8Array, settings: InspectSettings) {
  const thumbnails: Planes[] = [];
  const sample = evenlySpread(good.length > 0 ? good : all, PICTURES_FOR_STANDARD);
  for await (const pixels of overlapped(sample, (picture) => picture.pixels()))
    thumbnails.push(glanceAt(pixels, mask).thumbnail);
  const alignment: Alignment =
    settings.method === 'paper' ? { placement: 'none', standard: meanPlane(thumbnails) } : learnAlignment(thumbnails);
  return alignment;
}

export async function trainInspection(
  { source }: Data,
  settings: InspectSettings,
  { engine, progress }: TrainingContext,
): Promise<Trained<InspectState>> {
  const given = listPictures(source);
  const survey = new Survey(settings);
  const { frame, pictures } = await survey.read(given, stage(progress, 0, 0.15));
  const classes = classesOf(pictures, settings);
  const labels = pictures.map(({ label }) => classes.findIndex(({ name }) => name === label));
  const good = pictures.filter((_, i) => classes[labels[i]].passes);
  needEnough(good, pictures);

  const mask = maskOf(frame);
  const alignment = await alignmentFor(good, pictures, mask, settings);
  const { folds, parts } = pictureFolds(
    pictures.map(({ coarse }) => coarse),
    labels,
    alignment.placement,
  );
  const examples = labels.map((label, i) => ({ label, passes: classes[label].passes, fold: folds[i] }));
  const seen = classes.map((): Planes[] => []);
  let worstMismatch = 0;
  const lesson: Lesson = {
    frame,
    classes,
    examples,
    brightness: median(pictures.map(({ quality }) => quality.brightness)),
    async *views(wanted, report) {
      let done = 0;
      for await (const pixels of overlapped(wanted, (example) => pictures[examples.indexOf(example)].pixels())) {
        const view = viewOf(pixels, mask, alignment);
        const ofClass = seen[wanted[done].label];
        if (ofClass.length < PICTURES_FOR_STANDARD) ofClass.push(view.straight);
        worstMismatch = Math.max(worstMismatch, view.mismatch);
        report(done++ / wanted.length);
        yield view;
      }
    },
    settings,
    engine: engine(),
    progress: stage(progress, 0.18, 1),
  };
  const taught = await (settings.method === 'paper' ? trainPaper(lesson) : trainAuto(lesson));

  const goodScores = taught.heldOut.flatMap((finding, i) => (examples[i].passes ? (finding?.score ?? []) : []));
  const scale = scaleOf(goodScores);
  const proportions = pictures.map(({ width, height }) => width / height);
  const state: InspectState = {
    frame,
    alignment,
    classes: classes.map((each, i) => ({ ...each, standard: meanPlane(seen[i]) })),
    leastQuality: liveLimits(pictures.map(({ quality }) => quality)),
    proportions: [Math.min(...proportions), Math.max(...proportions)],
    worstMismatch,
    judge: taught.state,
    scoring:
      good.length > 0
        ? { scale, goodScores: Float64Array.from(goodScores, (score) => onScale(score, scale)) }
        : undefined,
  };
  const thresholds = thresholdsOf(state, settings);
  const outcomes = taught.heldOut.flatMap((finding, i) =>
    finding ? { ...judge(finding, state, thresholds), name: pictures[i].name, truth: classes[labels[i]] } : [],
  );
  const figures = figuresOf(outcomes, good.length > 0);
  const doubt = doubtAbout(figures, good.length, settings.method);
  const report = {
    summary: [doubt ?? [], summaryOf(figures), good.length > 0 ? [] : 'No class passes until passClasses names it.']
      .flat()
      .join(' '),
    method: settings.method,
    engine: lesson.engine.name,
    learnable: !doubt,
    rows: rowCounts(given.length, Object.fromEntries(countsOf(survey.leftOut.map(({ reason }) => reason)))),
    leftOut: survey.leftOut.slice(0, MOST_NAMED),
    validation: `${FOLDS} blocks of neighbouring pictures, with all pictures of a part (${parts} in all) in one block, ${taught.validation}`,
    size: { width: frame.width, height: frame.height },
    placement: alignment.placement,
    ...(thresholds && { ...thresholds, falseRejectRate: settings.falseRejectRate }),
    ...taught.figures,
    ...figures,
  };
  const model = await InspectionModel.load(state, report, engine);
  const worst = await drawWorst(model, figures.worst, given, settings).finally(() => model.dispose());
  return { state, report, plots: { worst } };
}
