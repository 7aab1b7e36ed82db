import { readFileSync, statSync } from 'node:fs';
import { MachiningError, messageOf } from '../errors';
import { SettingsReader } from '../settings';
import { decodeModel, encodeModel } from '../models/model-file';
import { findTask } from '../tasks/registry';
import { REPORT } from '../tasks/task';
import { checkModelSize, type Job, type JobResult, type NodeSpec } from './protocol';
import { SharedModel } from '../models/shared-model';

function modelFile(filename: string): Buffer {
  try {
    checkModelSize(statSync(filename).size);
    return readFileSync(filename);
  } catch (error) {
    if (error instanceof MachiningError) throw error;
    throw new MachiningError('bad-model', `The model cannot be read (${messageOf(error)}).`);
  }
}

export async function runJob(
  spec: NodeSpec,
  job: Job,
  progress: (done: number) => void = () => {},
): Promise<JobResult> {
  const started = performance.now();
  const task = findTask(spec.task);
  const settings = task.readSettings(new SettingsReader(spec.config));
  const shared = new SharedModel(spec);
  const { store } = shared;
  const engine = shared.engine(spec.engine);
  const active = () => shared.active(spec.engine);
  const givenOrGathered = () => job.data ?? { ...task.gathered(store.folder), gathered: true };
  const stored = (version: number) => ({ version, seconds: (performance.now() - started) / 1000 });

  async function train(): Promise<JobResult> {
    // A damaged active version must not stand in the way of its replacement.
    const activeModel = async () => (await active().catch(() => undefined))?.model;
    const context = { engine, progress, store: { folder: store.folder, active: activeModel } };
    const trained = await task.train(givenOrGathered(), settings, context);
    const saved = { task: spec.task, trainedAt: new Date().toISOString(), ...trained };
    return stored(await store.add(encodeModel(saved), saved));
  }

  async function importModel(): Promise<JobResult> {
    const saved = decodeModel(job.filename ? modelFile(job.filename) : job.payload, spec.task);
    const model = await task.load(saved.state, saved.report, engine).catch((error: unknown) => {
      throw error instanceof MachiningError
        ? error
        : new MachiningError('bad-model', `The model does not load (${messageOf(error)}).`);
    });
    await model.dispose();
    return { ...stored(await store.add(encodeModel(saved), saved)), isImported: true };
  }

  async function useActive(): Promise<JobResult> {
    const current = await active();
    const { model, version } = current;
    if (job.command === 'evaluate') {
      const figures = await model.evaluate(givenOrGathered(), settings);
      return { outputs: [{ port: REPORT, payload: { ...figures, model: spec.model, version } }] };
    }
    if (job.command === 'export') {
      const { bytes, ...onnx } = model.toOnnx?.() ?? {};
      const details = { model: spec.model, version, ...(bytes && { onnx }) };
      return {
        outputs: [{ port: REPORT, payload: store.read(version).bytes, details }],
        onnx: bytes && Buffer.from(bytes),
      };
    }
    if (!task.job) throw new MachiningError('bad-command', `${spec.task} has no command '${job.command}'.`);
    return { outputs: await task.job(job.command, job.data, current, settings) };
  }

  try {
    return await (job.command === 'train' ? train() : job.command === 'import' ? importModel() : useActive());
  } finally {
    await shared.unload();
  }
}
