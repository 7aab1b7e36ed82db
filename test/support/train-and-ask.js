// A child process that deploys the nodes which it is sent, has each train and answer, and sends back what they said.
const { deploy, undeploy } = require('./flow');

process.once('message', async (nodes) => {
  const flow = await deploy(Object.fromEntries(nodes.map(({ config }, i) => [`node${i}`, config])));
  const results = await Promise.all(
    nodes.map(async ({ config, rows, record }, i) => {
      const node = flow[`node${i}`];
      const { payload: report } = await node({ command: 'train', payload: rows });
      const { details } = await node({ command: 'predict', payload: record });
      const { payload: info } = await node({ command: 'info' });
      return [config.type, { trainedOn: report.engine, answersOn: info.engine, version: details.version }];
    }),
  );
  await undeploy();
  process.send(Object.fromEntries(results), () => process.disconnect());
});
