// What every route of the editor has in common: permission, JSON, and the form's settings.
import type { Request, Response } from 'express';
import type { Node, NodeAPI, NodeDef } from 'node-red';
import { MachiningError, mustBe } from '../../lib/errors';
import type { Config } from '../../lib/settings';
import { isRecord } from '../../lib/values';
import { failureOf } from '../../lib/workbench/workbench';
import { hasVariable } from '../shared/variables';

const deployed = new WeakMap<Node, Config>();

export const rememberDeployed = (node: Node, definition: Config): void => void deployed.set(node, definition);

/** Node-RED fills in a `${NAME}` as it deploys, so a setting with one is taken from the deployed node. */
export function formSettings(RED: NodeAPI, form: unknown): NodeDef & Config {
  if (!isRecord(form) || typeof form.id !== 'string' || !form.id)
    throw mustBe('bad-value', 'node', "a node's settings", form);
  const node = RED.nodes.getNode(form.id);
  const settings = Object.entries(form).map(([name, value]) => {
    if (!hasVariable(value)) return [name, value];
    if (node && deployed.has(node)) return [name, deployed.get(node)?.[name]];
    throw new MachiningError('bad-setting', `${name} comes from an environment variable. Deploy the node first.`);
  });
  return Object.fromEntries(settings) as NodeDef & Config;
}

/** The work gives its answer, or the response if it has sent that itself. */
export const handler =
  (work: (request: Request, response: Response) => unknown) =>
  async (request: Request, response: Response): Promise<void> => {
    try {
      const answer = await work(request, response);
      if (answer !== response) response.json(answer ?? null);
    } catch (error) {
      // A browser logs every other status as an error of the page, and these are the user's to read.
      response.json({ failure: failureOf(error) });
    }
  };

export function addFormRoute(
  RED: NodeAPI,
  path: string,
  permission: 'read' | 'write',
  work: (body: Config, response: Response) => unknown,
): void {
  const answer = handler((request, response) => {
    // Another site's page can post a form here, but not JSON.
    if (!request.is('json')) throw mustBe('refused', 'The request', 'JSON', request.get('content-type'));
    return work(request.body as Config, response);
  });
  RED.httpAdmin.post(`/machining/${path}`, RED.auth.needsPermission(`machining.${permission}`), answer);
}
