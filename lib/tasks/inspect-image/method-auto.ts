// The default method: anomalies against good parts, sharpened by defect pictures where there are some.
import type { Engine } from '../../engine/engine';
import {
  classify,
  trainKernelClassifier,
  type Classification,
  type KernelClassifier,
} from '../../learners/kernel-classifier';
import { seededRandom } from '../../random';
import { evenlySpread, mean, sum } from '../../statistics';
import { stage } from '../progress';
import { anomalyMap, trainAnomaly, type AnomalyModel } from './anomaly';
import { readBackbone, type Backbone } from './backbone';
import { describer, learnProjection, type Described, type Projection } from './cell-features';
import { memorySearch, type CellLayout } from './cell-memory';
import {
  compileSpotter,
  spotlight,
  suspectsOf,
  trainSpotter,
  type DefectSpotter,
  type Suspects,
} from './defect-spotter';
import { blendScore, learnBlend, type Blend, type Evidence } from './evidence';
import { gridOf, type Frame } from './frame';
import { type Finding, type Judge, type Lesson, type PartClass, type Taught } from './method';
import { overview } from './overview';
import { relit } from './view';

export interface AutoState {
  method: 'auto';
  backbone: Backbone | undefined;
  projection: Projection;
  /** Absent where no class passes. */
  detector?: { anomaly: AnomalyModel; spotter?: DefectSpotter; blend: Blend };
  /** Absent where there is one class only. */
  classifier?: KernelClassifier;
}

/** With fewer, defect pictures only name classes and measure what would pass. */
export const LEAST_DEFECTS = 5;
const PICTURES_FOR_PROJECTION = 32;

const defectMembership = ({ memberships }: Classification, classes: PartClass[]) =>
  sum(memberships.filter((_, i) => !classes[i].passes));

const naming = (named: Classification | undefined) => ({
  probabilities: named?.probabilities ?? [1],
  unfamiliar: named?.unfamiliar ?? false,
});

async function spotDefects(lesson: Lesson, suspects: Suspects[], layout: CellLayout) {
  const { examples, engine, settings, progress } = lesson;
  const pictures = examples.map((example, i) => ({ ...example, suspects: suspects[i] }));
  const spotter = await trainSpotter(pictures, layout, {
    engine,
    seed: settings.seed,
    progress: stage(progress, 0.9, 1),
  });
  const program = await compileSpotter(engine, spotter, layout);
  const heldOut: number[] = [];
  try {
    for (const picture of pictures) heldOut.push((await program.run(picture.suspects)).odds[picture.fold]);
  } finally {
    await program.dispose();
  }
  return { spotter, heldOut };
}

async function describeAll(lesson: Lesson) {
  const { frame, examples, settings, engine, progress } = lesson;
  const backbone = settings.backbone && (await readBackbone(settings.backbone, frame, lesson.brightness, engine));
  const sample = lesson.views(evenlySpread(examples, PICTURES_FOR_PROJECTION), stage(progress, 0, 0.1));
  const projection = await learnProjection(sample, { frame, backbone }, engine, seededRandom(settings.seed));
  const program = await describer(engine, { frame, backbone, projection });
  const described: Described[] = [];
  // Pictures that were taken within an hour share their light, and tomorrow's must still pass.
  const random = seededRandom(settings.seed);
  try {
    for await (const view of lesson.views(examples, stage(progress, 0.1, 0.6)))
      described.push(await program.run(relit(view, random)));
  } finally {
    await program.dispose();
  }
  return { backbone, projection, described };
}

export async function trainAuto(lesson: Lesson): Promise<Taught<AutoState>> {
  const { frame, classes, examples, settings, engine, progress } = lesson;
  const { backbone, projection, described } = await describeAll(lesson);
  const layout = { grid: gridOf(frame), dimensions: projection.dimensions };
  const anomaly = classes.some(({ passes }) => passes)
    ? await trainAnomaly(
        examples.map((example, i) => ({ ...example, cells: described[i].cells })),
        layout,
        { engine, random: seededRandom(settings.seed), progress: stage(progress, 0.6, 0.85) },
      )
    : undefined;
  const named =
    classes.length > 1
      ? trainKernelClassifier(
          described.map((picture, i) => overview(picture, anomaly?.heldOut[i], layout.dimensions)),
          examples.map(({ label }) => label),
          Int32Array.from(examples, ({ fold }) => fold),
          stage(progress, 0.85, 0.9),
        )
      : undefined;
  const state: AutoState = { method: 'auto', backbone, projection, classifier: named?.classifier };
  const heldOut: Finding[] = examples.map((_, i) => naming(named?.heldOut[i]));
  const figures = { backboneLayers: backbone?.layers.map(({ name }) => name) };
  const validation = 'each predicted from the others';
  if (!anomaly) return { state, heldOut, validation, figures };

  const defects = examples.filter(({ passes }) => !passes);
  const enough = defects.length >= LEAST_DEFECTS && new Set(defects.map(({ fold }) => fold)).size > 1;
  const suspects = () => described.map(({ cells }, i) => suspectsOf(cells, anomaly.heldOut[i], layout));
  const spotted = enough ? await spotDefects(lesson, suspects(), layout) : undefined;
  const evidence = anomaly.heldOut.map((map, i): Evidence => {
    const taught = spotted && named ? [spotted.heldOut[i], defectMembership(named.heldOut[i], classes)] : [];
    return [map.score, ...taught];
  });
  const { blend, candidates } = learnBlend(evidence, examples);
  return {
    state: { ...state, detector: { anomaly: anomaly.model, spotter: spotted?.spotter, blend } },
    heldOut: heldOut.map((finding, i) => ({ ...finding, score: blendScore(evidence[i], blend).score })),
    validation,
    figures: { ...figures, candidates },
  };
}

export async function loadAuto(state: AutoState, frame: Frame, classes: PartClass[], engine: Engine): Promise<Judge> {
  const { detector, classifier, projection } = state;
  const layout = { grid: gridOf(frame), dimensions: projection.dimensions };
  const features = await describer(engine, { ...state, frame });
  const search = detector && (await memorySearch(engine, layout));
  const spotter = detector?.spotter && (await compileSpotter(engine, detector.spotter, layout));
  return {
    async look(view) {
      const described = await features.run(view);
      const map = search && (await anomalyMap(detector.anomaly, described.cells, search, layout.dimensions));
      const named = classifier && classify(classifier, overview(described, map, layout.dimensions));
      if (!map) return naming(named);
      const excess = map.values.map((value) => Math.max(0, value - 1));
      const finding = (score: number, values: Float32Array): Finding => ({
        ...naming(named),
        score,
        heat: { ...layout.grid, step: frame.cell, values },
      });
      if (!spotter || !named) return finding(blendScore([map.score], detector.blend).score, excess);

      const suspects = suspectsOf(described.cells, map, layout);
      const { odds, cellOdds } = await spotter.run(suspects);
      const { score, untaught } = blendScore([map.score, mean(odds), defectMembership(named, classes)], detector.blend);
      return finding(score, untaught ? excess : spotlight(excess, suspects, cellOdds));
    },
    async dispose() {
      await Promise.all([features, search, spotter].map(async (part) => part?.dispose()));
    },
  };
}
