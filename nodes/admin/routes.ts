// The editor's routes for one kind of node. Each request brings the form's settings, which need not be deployed.
import type { Response } from 'express';
import type { NodeAPI } from 'node-red';
import { mustBe } from '../../lib/errors';
import type { NodeSpec } from '../../lib/service/protocol';
import { SettingsReader, type Config } from '../../lib/settings';
import { AREAS } from '../../lib/workbench/uploads';
import { Workbench } from '../../lib/workbench/workbench';
import { specOf } from '../shared/node-spec';
import { trainingStatus, wordsOf } from '../shared/status';
import { addFormRoute, formSettings, handler } from './form-route';

interface Call {
  bench: Workbench;
  id: string;
  given: SettingsReader;
  response: Response;
}

const MOST_ROWS = 300_000;

const versionOf = ({ given }: Call) =>
  given.number('version', { min: 1, whole: true }) ?? given.refuse('version', 'a number');

export function addRoutes(RED: NodeAPI, task: string, takes: NodeSpec['takes']): void {
  function callOf(node: unknown, given: Config, response: Response): Call {
    const settings = formSettings(RED, node);
    const bench = new Workbench(specOf(RED, task, takes, settings));
    return { bench, id: settings.id, given: new SettingsReader(given), response };
  }

  const route = (name: string, permission: 'read' | 'write', work: (call: Call) => unknown) =>
    addFormRoute(RED, `${task}/${name}`, permission, (body, response) => work(callOf(body.node, body, response)));

  route('versions', 'read', ({ bench }) => bench.versions());
  route('report', 'read', (call) => call.bench.report(versionOf(call)));
  route('training', 'read', ({ bench }) => bench.training);

  route('preview', 'write', ({ bench, given }) =>
    bench.preview(given.number('rows', { min: 0, max: MOST_ROWS, whole: true }) ?? 0),
  );
  route('clear', 'write', ({ bench }) => (bench.refuseWhileTraining(), bench.data.clear()));
  // A node that is not deployed has no status of its own, so this goes straight to the editors.
  route('train', 'write', ({ bench, id }) =>
    bench.train((state) => RED.comms.publish(`status/${id}`, trainingStatus(state, wordsOf(RED)), false)),
  );
  route('cancel', 'write', ({ bench }) => bench.cancel());
  route('try', 'write', (call) => {
    const command = call.given.choice('command', ['predict', 'recommend']) ?? 'predict';
    return call.bench.tryOut({ version: versionOf(call), command, record: call.given.given('record') });
  });
  for (const command of ['activate', 'delete'] as const)
    route(command, 'write', (call) => call.bench.change(command, versionOf(call)));
  route('import', 'write', ({ bench }) => bench.importUpload());
  // A model can hold much of its training data, so reading one counts as reading a file.
  route('download', 'write', (call) => {
    call.response.type('bin').sendFile(call.bench.store.pathOf(versionOf(call)), { dotfiles: 'allow' });
    return call.response;
  });

  const upload = handler(async (request, response) => {
    const { id, settings, model } = request.query;
    const { bench, given } = callOf({ id, settings, model }, request.query, response);
    const [area, name] = [given.choice('area', AREAS) ?? 'data', given.exactText('name') ?? ''];
    if (!request.is('application/octet-stream') && request.get('content-length') !== '0') {
      throw mustBe('refused', 'An upload', 'application/octet-stream', request.get('content-type'));
    }
    if (area === 'data') bench.refuseWhileTraining();
    await bench[area].add(name, Number(request.get('content-length')), request);
    if (area === 'passing' || given.flag('replaces')) await bench[area].clear(name);
  });
  RED.httpAdmin.put(`/machining/${task}/upload`, RED.auth.needsPermission('machining.write'), upload);
}
