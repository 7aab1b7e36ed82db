// Simulated data with known answers.
const { seededRandom } = require('../../dist/lib/random');

/** Independent parts: `size` is twice `temp` less 40, so 0 at 20 degrees and 40 at 40. */
function linearRows({ count = 120, seed = 1, slope = 2 } = {}) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => {
    const temp = 20 + 20 * random();
    return { temp, load: 10 * random(), size: slope * (temp - 20) + 0.2 * (random() - 0.5) };
  });
}

const noiseRows = ({ count = 120, seed = 1 } = {}) => {
  const random = seededRandom(seed + 1000);
  return linearRows({ count, seed }).map((row) => ({ ...row, size: 40 * random() }));
};

/**
 * One warm-up from cold. The sensor sits on the fast spindle, while the error follows a slow casting,
 * so only history can tell the error; and it counts from the start, whatever the room's temperature.
 */
function warmUp({ run = 1, every = 2, minutes = 240 } = {}) {
  const random = seededRandom(run);
  const room = 16 + 10 * random();
  const heats = Array.from({ length: minutes / 40 + 1 }, () => 4 + 12 * random());
  const rows = [];
  let [spindle, casting] = [0, 0];
  for (let tick = 0; tick <= minutes * 4; tick++) {
    const minute = tick / 4;
    if (minute % every === 0)
      rows.push({ run, minute, temp: room + spindle + 0.04 * (random() - 0.5), size: 3 * casting });
    spindle += (heats[Math.floor(minute / 40)] - spindle) / 40;
    casting += (spindle - casting) / 160;
  }
  return rows;
}

const warmUps = (count, options) => Array.from({ length: count }, (_, i) => warmUp({ run: i + 1, ...options })).flat();

module.exports = { linearRows, noiseRows, warmUp, warmUps };
