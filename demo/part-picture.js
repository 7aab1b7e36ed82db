// A simulated photograph of the lathe's stepped shaft. Its size error is drawn far larger than life.
const sharp = require('sharp');

const [WIDTH, HEIGHT] = [320, 240];
const PIXELS_PER_MICRON = 0.35;
/** Each step's start, length and diameter. The middle one is the one that the lathe's offset moves. */
const STEPS = [
  [40, 70, 130],
  [110, 110, 90],
  [220, 60, 54],
];

/** Each is drawn at a place on the shaft. */
const DEFECTS = {
  scratch: ([x, y]) => `<path d="M${x - 12} ${y - 14}l24 28" stroke="#222" stroke-width="1.6"/>`,
  dent: ([x, y]) => `<circle cx="${x}" cy="${y}" r="6" fill="#333"/>`,
  rust: ([x, y]) => `<ellipse cx="${x}" cy="${y}" rx="15" ry="10" fill="#b3541e" opacity="0.8"/>`,
  hairline: ([x, y]) => `<path d="M${x - 10} ${y - 10}l9 12l12 7" fill="none" stroke="#222" stroke-width="0.15"/>`,
};

function shaft(sizeError, random) {
  const steps = STEPS.map(([x, length, nominal], i) => {
    const diameter = nominal + (i === 1 ? PIXELS_PER_MICRON * sizeError : 0);
    const top = (HEIGHT - diameter) / 2;
    const toolMarks = Array.from({ length: length / 5 }, (_, k) => {
      const opacity = 0.03 + 0.06 * random();
      return `<rect x="${x + 5 * k + 2 * random()}" y="${top}" width="1.2" height="${diameter}" opacity="${opacity}"/>`;
    });
    return `<rect x="${x}" y="${top}" width="${length}" height="${diameter}" fill="url(#steel)"/>${toolMarks.join('')}`;
  });
  return steps.join('');
}

/** Gives a sharp image. `play` scales how far the part shifts and turns in its fixture, and how much the light varies. */
async function partPicture(random, { sizeError = 0, defect, at = [160, 120], empty, play = 1, width = WIDTH } = {}) {
  const within = (most) => play * most * (2 * random() - 1);
  const pose = `translate(${within(3)} ${within(3)}) rotate(${within(1)} ${WIDTH / 2} ${HEIGHT / 2})`;
  const light = 1 + within(0.06);
  const height = Math.round((width * HEIGHT) / WIDTH);
  const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${WIDTH} ${HEIGHT}">
    <linearGradient id="steel" x2="0" y2="1">
      <stop stop-color="#7d8388"/><stop offset="0.4" stop-color="#c4c9cd"/><stop offset="1" stop-color="#6a7075"/>
    </linearGradient>
    <rect width="100%" height="100%" fill="#2b3036"/>
    <g transform="${pose}">${empty ? '' : shaft(sizeError, random)}${defect ? DEFECTS[defect](at) : ''}</g>
  </svg>`;
  const pixels = new Uint8ClampedArray(await sharp(Buffer.from(drawing)).removeAlpha().raw().toBuffer());
  const noise = Float32Array.from({ length: 10_007 }, () => 5 * (random() - random()));
  for (let i = 0; i < pixels.length; i++) pixels[i] = light * pixels[i] + noise[i % noise.length];
  return sharp(pixels, { raw: { width, height, channels: 3 } });
}

const partJpeg = async (random, options) => (await partPicture(random, options)).jpeg({ quality: 90 }).toBuffer();

module.exports = { partJpeg, partPicture };
