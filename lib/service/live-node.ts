import { MachiningError, mustBe } from '../errors';
import { SettingsReader } from '../settings';
import { nodeFolder } from '../store/folders';
import { findTask } from '../tasks/registry';
import { REPORT, type ActiveModel, type Model, type Output, type Request, type Station } from '../tasks/task';
import { isAbsent, isRecord } from '../values';
import type { NodeSpec } from './protocol';
import { approvalIdOf, type Offer, type SharedModel } from '../models/shared-model';

const report = (payload: unknown): Output[] => [{ port: REPORT, payload }];

const NO_STATION: Station = { predict: async () => [], learn: () => ({}) };

/** The quick commands of one deployed node. */
export class LiveNode {
  private readonly station = NO_STATION;
  private readonly replacementWaits: boolean = false;
  private adopted: ActiveModel<Model> | undefined;

  constructor(
    private readonly spec: NodeSpec,
    readonly shared: SharedModel,
    now: () => number,
  ) {
    if (spec.isForm) return;
    const task = findTask(spec.task);
    const settings = task.readSettings(new SettingsReader(spec.config));
    const place = { nodeId: spec.id, folder: nodeFolder(spec.folder, spec.id), modelFolder: shared.store.folder, now };
    this.station = task.openStation(settings, place);
    this.replacementWaits = task.replacementWaits?.(settings) ?? false;
  }

  private async active(): Promise<ActiveModel<Model>> {
    const active = await this.shared.active(this.spec.engine);
    if (active !== this.adopted) await this.station.adopt?.(active);
    return (this.adopted = active);
  }

  /** Loads the active version, if there is one, and lets the station see it. */
  async catchUp(): Promise<ActiveModel<Model> | undefined> {
    return this.shared.activeVersion === undefined ? undefined : this.active();
  }

  get wakeAt(): number | undefined {
    return this.station.wakeAt?.();
  }

  get collecting(): string | undefined {
    return this.station.collecting;
  }

  async handle(request: Request): Promise<Output[]> {
    const { station, shared } = this;
    if (request.reset) station.reset?.(request);
    switch (request.command) {
      case 'predict':
        return request.reset && isAbsent(request.payload) ? [] : station.predict(request, await this.active());
      case 'recommend':
        return station.predict(request, await this.active());
      case 'learn':
        await this.catchUp();
        return report({ summary: 'Added to the training set.', learned: await station.learn(request) });
      case 'info':
        return report({ ...(await this.describeActive()), ...station.describe?.() });
      case 'versions':
        return report(shared.store.versions().map((summary) => ({ ...summary, ...this.standing(summary.version) })));
      case 'activate':
        return this.activate(isRecord(request.payload) ? request.payload.version : request.payload);
      case 'delete':
        await shared.remove(Number(request.payload));
        return [];
      case 'approve':
        return this.approve(request);
      case 'wake':
        return station.wake?.() ?? [];
      default:
        return this.stationCommand(request);
    }
  }

  private async stationCommand(request: Request): Promise<Output[]> {
    if (!this.station.command)
      throw new MachiningError('bad-command', `${this.spec.task} has no command '${request.command}'.`);
    await this.catchUp();
    return this.station.command(request);
  }

  private standing(version: number) {
    const waits = version === this.shared.waitingVersion;
    return {
      active: version === this.shared.activeVersion,
      approval: waits ? { id: approvalIdOf(version) } : undefined,
    };
  }

  private async describeActive(): Promise<Record<string, unknown>> {
    const { model, engine } = this.spec;
    const active = await this.catchUp();
    const waiting = this.shared.waitingVersion;
    return {
      ...(active?.report ?? { summary: 'Not trained yet.' }),
      model,
      version: active?.version,
      trainedOn: active?.report.engine,
      engine: active?.report.engine === 'none' ? 'none' : this.shared.engine(engine)().name,
      waiting: waiting && { version: waiting, ...this.standing(waiting).approval },
    };
  }

  private async activate(given: unknown): Promise<Output[]> {
    const version = typeof given === 'string' && given.trim() ? Number(given) : given;
    if (typeof version !== 'number' || !Number.isInteger(version))
      throw mustBe('bad-value', 'The payload', 'a version number', given);
    await this.shared.activate(version, this.spec.engine);
    return report({ ...(await this.describeActive()), active: true });
  }

  private async approve(request: Request): Promise<Output[]> {
    const id = isRecord(request.payload) ? request.payload.id : request.payload;
    const waiting = this.shared.waitingVersion;
    if (waiting !== undefined && id === approvalIdOf(waiting)) return this.activate(waiting);
    if (typeof id === 'string' && id.startsWith('version-'))
      throw new MachiningError('refused', `${id} is not waiting for approval.`);
    return this.stationCommand({ ...request, payload: id });
  }

  /** Takes a version that a job has just stored, and gives the report of that training or import. */
  async offer(offer: Offer): Promise<Output[]> {
    const { shared, spec } = this;
    const { version, seconds } = offer;
    const isStale = await shared.offer({ ...offer, waits: offer.waits || this.replacementWaits }, spec.engine);
    const { report: trained } = shared.store.read(version).saved;
    const standing = this.standing(version);
    const verdict = standing.approval
      ? ` It waits for approve, with the id ${standing.approval.id}.`
      : ` Version ${shared.activeVersion} stays active${isStale ? ', as this one is not new' : ''}.`;
    const summary = trained.summary + (standing.active ? '' : verdict);
    return report({ ...trained, summary, model: spec.model, version, ...standing, seconds });
  }

  async close(): Promise<void> {
    await this.station.close?.();
  }
}
