import { availableParallelism } from 'node:os';
import { MachiningError, messageOf } from '../errors';
import type { SettingsReader } from '../settings';
import { ENGINE_CHOICES, type Engine, type EngineChoice, type EngineSource } from './engine';

type Traced = typeof import('./traced-engine');
type Eager = typeof import('./eager-engine');

function load(choice: Exclude<EngineChoice, 'auto'>, threads: number): Engine {
  try {
    if (choice !== 'tfjs-node') return (require('./traced-engine') as Traced).tracedEngine(choice, threads);
    // TensorFlow cannot read ONNX files.
    const open: Engine['open'] = (onnx) => loadFastest(threads).open(onnx);
    return { ...(require('./eager-engine') as Eager).tfjsNodeEngine(threads), open };
  } catch (error) {
    const cause = messageOf(error).split('\n')[0];
    throw new MachiningError('engine', `The engine ${choice} does not run here (${cause}). Set engine to auto.`);
  }
}

function loadFastest(threads: number): Engine {
  try {
    return load('onnxruntime-node', threads);
  } catch {
    return load('onnxruntime-web', threads);
  }
}

export function engineSource(choice: EngineChoice, threads: number): EngineSource {
  let engine: Engine | undefined;
  return () => (engine ??= choice === 'auto' ? loadFastest(threads) : load(choice, threads));
}

export function readEngineSettings(settings: SettingsReader): { engine: EngineChoice; threads: number } {
  return {
    engine: settings.choice('engine', ENGINE_CHOICES) ?? 'auto',
    // These networks are small, and gain nothing from more.
    threads: settings.number('threads', { min: 1, max: 64, whole: true }) ?? Math.min(4, availableParallelism()),
  };
}
