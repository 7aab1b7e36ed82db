import { MachiningError, messageOf } from '../errors';
import type { Engine, EngineChoice, EngineSource } from './engine';

type Traced = typeof import('./traced-engine');
type Eager = typeof import('./eager-engine');

function load(choice: Exclude<EngineChoice, 'auto'>, threads: number): Engine {
  try {
    if (choice === 'tfjs-node') return (require('./eager-engine') as Eager).tfjsNodeEngine(threads);
    return (require('./traced-engine') as Traced).tracedEngine(choice, threads);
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
