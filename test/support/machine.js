// A compensate node without processes or Node-RED, on a clock that the test moves.
const { TrainedModel } = require('../../dist/lib');
const { LiveService } = require('../../dist/lib/service/live-service');
const { runJob } = require('../../dist/lib/service/run-job');
const { freshFolder } = require('./folders');

class TestMachine {
  now = Date.UTC(2026, 2, 6, 8);

  constructor(config, folder = freshFolder()) {
    this.spec = { id: 'node', task: 'compensate', model: 'lathe', config, folder, engine: 'auto', threads: 1 };
    this.service = new LiveService(() => this.now);
    this.service.open(this.spec);
  }

  /** With `crash`, nothing is saved on the way down. */
  async restart({ crash = false, ...changes } = {}) {
    if (!crash) await this.close();
    return Object.assign(new TestMachine({ ...this.spec.config, ...changes }, this.spec.folder), { now: this.now });
  }

  async send(command, payload, more) {
    const reply = await this.service.handle('node', { command, payload, receivedAt: this.now, ...more });
    return reply.outputs[0];
  }

  predict = (payload, more) => this.send('predict', payload, more);

  async job(job) {
    const { version } = await runJob(this.spec, job);
    return (await this.service.offer('node', { version, seconds: 0 })).outputs[0].payload;
  }

  train = (source) => this.job({ command: 'train', data: source && { source } });
  import = (payload) => this.job({ command: 'import', payload });
  close = () => this.service.close('node');
}

/** Trains once, for many tests to import. */
async function trainedBytes(rows, config) {
  const model = await TrainedModel.train('compensate', rows, { threads: 1, ...config });
  await model.dispose();
  return model.save();
}

module.exports = { TestMachine, trainedBytes };
