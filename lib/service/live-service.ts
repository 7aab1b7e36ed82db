import { modelFolder } from '../store/folders';
import type { Output, Request } from '../tasks/task';
import { LiveNode } from './live-node';
import { NOT_OPEN, type NodeSpec, type Readiness, type Reply } from './protocol';
import { SharedModel, type Offer } from '../models/shared-model';

/** The answering process: every deployed node, and the models that they share. Calls must come one at a time. */
export class LiveService {
  private readonly nodes = new Map<string, LiveNode>();
  private readonly models = new Map<string, SharedModel>();

  constructor(private readonly now: () => number = Date.now) {}

  open(spec: NodeSpec): void {
    const folder = modelFolder(spec.folder, spec.task, spec.model);
    const shared = this.models.get(folder) ?? new SharedModel(spec);
    this.nodes.set(spec.id, new LiveNode(spec, shared, this.now));
    this.models.set(folder, shared);
  }

  /** Loads the node's model ahead of its first message. */
  async warmUp(id: string): Promise<Readiness | typeof NOT_OPEN> {
    const node = this.nodes.get(id);
    if (!node) return NOT_OPEN;
    const { version, engine } = (await node.catchUp()) ?? {};
    return { version, engine };
  }

  handle(id: string, request: Request): Promise<Reply | typeof NOT_OPEN> {
    return this.reply(id, (node) => node.handle(request));
  }

  offer(id: string, offer: Offer): Promise<Reply | typeof NOT_OPEN> {
    return this.reply(id, (node) => node.offer(offer));
  }

  private async reply(id: string, work: (node: LiveNode) => Promise<Output[]>): Promise<Reply | typeof NOT_OPEN> {
    const node = this.nodes.get(id);
    if (!node) return NOT_OPEN;
    const before = node.shared.activeVersion;
    const outputs = await work(node);
    if (node.shared.activeVersion === before) return { outputs, wakeAt: node.wakeAt, collecting: node.collecting };
    // Each node takes its limits from the first model, even if a second arrives before its first record.
    // One that fails here fails again with its next message, where its own flow can catch the error.
    for (const other of this.nodes.values()) if (other.shared === node.shared) await other.catchUp().catch(() => {});
    return { outputs, wakeAt: node.wakeAt, modelChanged: true };
  }

  async close(id: string): Promise<void> {
    const node = this.nodes.get(id);
    if (!node) return;
    this.nodes.delete(id);
    if (![...this.nodes.values()].some(({ shared }) => shared === node.shared)) {
      this.models.delete(node.shared.store.folder);
      await node.shared.unload();
    }
    await node.close();
  }
}
