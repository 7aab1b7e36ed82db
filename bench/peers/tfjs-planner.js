// The paper's CNN-LSTM as a tfjs-node user writes it, with the same sizes and batches as ours.

module.exports = (tf, { texts, alphabets, filters, known, classes, steps, parts, places, planned }) => {
  const { layers } = tf;
  const longest = texts.map((column) => Math.max(...column.map(({ length }) => length)));
  const textsOf = (rows) =>
    texts.map((column, i) =>
      tf.tensor2d(rows.map((row) => Array.from({ length: longest[i] }, (_, at) => column[row][at] ?? 0))),
    );
  const chain = (input, ...stack) => stack.reduce((value, layer) => layer.apply(value), input);
  const lstm = (returnSequences) =>
    layers.lstm({
      units: 64,
      returnSequences,
      recurrentActivation: 'sigmoid',
      recurrentInitializer: 'glorotUniform',
      implementation: 2,
    });

  function build() {
    const inputs = longest.map((length) => tf.input({ shape: [length] }));
    const vectors = inputs.map((input, i) =>
      chain(
        input,
        layers.embedding({ inputDim: alphabets[i], outputDim: 32 }),
        layers.conv1d({ filters: filters[i], kernelSize: 2, activation: 'sigmoid' }),
        layers.globalAveragePooling1d({}),
        layers.dense({ units: 32, activation: 'tanh' }),
      ),
    );
    const describer = tf.model({ inputs, outputs: chain(vectors, layers.concatenate(), layers.dense({ units: 64 })) });
    const [windows, part] = [5, 64].map((size) => tf.input({ shape: [size] }));
    const history = chain(windows, layers.embedding({ inputDim: classes, outputDim: 32 }), lstm(true));
    const outputs = chain(
      [history, layers.repeatVector({ n: 5 }).apply(part)],
      layers.add(),
      lstm(false),
      layers.dense({ units: classes }),
    );
    return { describer, writer: tf.model({ inputs: [windows, part], outputs }) };
  }

  const { describer, writer } = build();
  const anyBelow = (count) => Math.floor(Math.random() * count);
  return {
    train() {
      const optimiser = tf.train.adam(0.01);
      for (let step = 0; step < steps; step++) {
        const rows = Array.from({ length: parts }, () => anyBelow(known.length));
        const windows = Array.from({ length: parts * places }, (_, i) => {
          const route = known[rows[i % parts]];
          const at = anyBelow(route.length + 1);
          return [5, 4, 3, 2, 1, 0].map((back) => route[at - back] ?? 0);
        });
        optimiser.minimize(() => {
          const part = describer.apply(textsOf(rows)).tile([places, 1]);
          const logits = writer.apply([tf.tensor2d(windows.map((each) => each.slice(0, 5))), part]);
          return tf.losses.softmaxCrossEntropy(
            tf.oneHot(
              windows.map((each) => each[5]),
              classes,
            ),
            logits,
          );
        });
      }
    },
    plan: () =>
      tf.tidy(() => {
        const [part, route] = [describer.apply(textsOf([0])), [0, 0, 0, 0, 0]];
        for (let step = 0; step < planned; step++)
          route.push(tf.argMax(writer.apply([tf.tensor2d([route.slice(-5)]), part]), 1).dataSync()[0]);
        return route;
      }),
  };
};
