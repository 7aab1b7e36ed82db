// From a method's finding to a verdict and a label.
import type { Reason } from '../../results';
import { indexOfLeast } from '../../statistics';
import { thresholdFor } from '../../validation/calibration';
import { brief } from '../../words';
import type { Finding } from './method';
import { onScale } from './score-scale';
import type { InspectSettings } from './settings';
import type { InspectState } from './state';

export interface Judgement {
  verdict: 'pass' | 'fail' | 'unsure';
  score: number;
  label: string;
  reasons: Reason[];
}

export interface Thresholds {
  /** A part passes up to this score. */
  threshold: number;
  /** It fails above this one. Between the two, the verdict is unsure. */
  failAbove: number;
}

/** The label of a part that is like no class that was taught. */
const ANOMALY = 'anomaly';
const LEAST_CONFIDENCE = 0.6;
/** Of the good parts that are stopped, about this share is called `fail` rather than `unsure`. */
const FAILED_SHARE = 0.2;

type Rules = Pick<InspectState, 'classes' | 'scoring'>;

export function thresholdsOf({ scoring }: Rules, settings: InspectSettings): Thresholds | undefined {
  if (!scoring) return undefined;
  const [calibrated, sure] = [1, FAILED_SHARE].map((share) =>
    thresholdFor(scoring.goodScores, share * settings.falseRejectRate),
  );
  const { threshold = calibrated } = settings;
  return { threshold, failAbove: threshold + sure - calibrated };
}

/** The likeliest of the classes that pass, or of those that do not, and its probability among them. */
function likeliest({ probabilities }: Finding, { classes }: Rules, passes: boolean) {
  const side = classes.flatMap((each, i) => (each.passes === passes ? { ...each, probability: probabilities[i] } : []));
  if (side.length === 0) return { name: ANOMALY, confidence: 1 };
  const { name, probability } = side[indexOfLeast(side.map((each) => -each.probability))];
  return { name, confidence: probability / side.reduce((total, each) => total + each.probability, 0) };
}

const unclear = (name: string, confidence: number): Reason[] =>
  confidence >= LEAST_CONFIDENCE
    ? []
    : [
        {
          code: 'unclear-class',
          message: `It may be '${name}', but the chance is only ${Math.round(100 * confidence)}%.`,
        },
      ];

/** With no class that passes, nothing does: the classes may be kinds of defect. */
function classifyOnly(finding: Finding, rules: Rules): Judgement {
  const { name: label, confidence } = likeliest(finding, rules, false);
  const doubts = finding.unfamiliar
    ? [{ code: 'unfamiliar', message: 'The picture is like none of the classes that were taught.' }]
    : unclear(label, confidence);
  const named = { code: 'no-passing-class', message: `It is '${label}'. No class passes until passClasses names it.` };
  const verdict = doubts.length > 0 ? 'unsure' : 'fail';
  return { verdict, score: 1 - confidence, label, reasons: doubts.length > 0 ? doubts : [named] };
}

export function judge(finding: Finding, rules: Rules, thresholds: Thresholds | undefined): Judgement {
  if (!rules.scoring || !thresholds) return classifyOnly(finding, rules);
  const { threshold, failAbove } = thresholds;
  const score = onScale(finding.score ?? NaN, rules.scoring.scale);
  if (score <= threshold) {
    const { name: label, confidence } = likeliest(finding, rules, true);
    const reasons = unclear(label, confidence);
    return { verdict: reasons.length > 0 ? 'unsure' : 'pass', score, label, reasons };
  }
  const label = finding.unfamiliar ? ANOMALY : likeliest(finding, rules, false).name;
  const above = `above the threshold of ${brief(threshold)}`;
  return score > failAbove
    ? {
        verdict: 'fail',
        score,
        label,
        reasons: [{ code: 'defect', message: `The score ${brief(score)} is ${above} ('${label}').` }],
      }
    : {
        verdict: 'unsure',
        score,
        label,
        reasons: [{ code: 'borderline', message: `The score ${brief(score)} is just ${above}.` }],
      };
}
