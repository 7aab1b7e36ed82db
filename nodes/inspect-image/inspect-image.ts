import type { NodeAPI } from 'node-red';
import type { PictureRequest } from '../../lib/tasks/inspect-image/station';
import { locator } from '../shared/paths';
import { registerTaskNode, type Handler } from '../shared/task-node';
import { pictureIn, picturesIn } from './message-pictures';

export = (RED: NodeAPI): void => {
  const locate = locator(RED);

  const onePicture: Handler = (client, msg, command) => {
    const request: PictureRequest = {
      ...pictureIn(msg, locate),
      topic: String(msg.topic),
      heatMap: msg.heatMap === true,
    };
    const reset = Boolean(msg.reset);
    const onlyResets = reset && !request.picture && command === 'predict';
    return client.ask({ command, payload: onlyResets ? undefined : request, reset, receivedAt: Date.now() });
  };
  const manyPictures: Handler = (client, msg, command) => client.runJob({ command, data: picturesIn(msg, locate) });

  registerTaskNode(
    RED,
    'inspect-image',
    { predict: onePicture, learn: onePicture, train: manyPictures, evaluate: manyPictures },
    { takes: 'pictures' },
  );
};
