// Simulated parts whose routes follow known rules. They average about 27 steps.
const { seededRandom } = require('../../dist/lib/random');

const TYPES = {
  shaft: ['Saw', 'Face', 'Centre drill', 'Rough turn', 'Semi-finish turn', '*', 'Finish turn', 'Mill keyway'],
  'gear shaft': [
    'Forge',
    'Normalise',
    'Face',
    'Centre drill',
    'Rough turn',
    '*',
    'Finish turn',
    'Hob',
    'Chamfer teeth',
  ],
  gear: ['Forge', 'Normalise', 'Rough turn', 'Bore', '*', 'Finish turn', 'Broach', 'Hob', 'Chamfer teeth', 'Shave'],
  flange: ['Saw', 'Face', 'Rough turn', 'Bore', '*', 'Finish turn', 'Mark out', 'Drill', 'Counterbore'],
  housing: ['Cast', 'Fettle', 'Mark out', 'Rough mill', '*', 'Finish mill', 'Bore', 'Drill', 'Ream', 'Tap'],
  bracket: ['Saw', 'Mark out', 'Rough mill', '*', 'Finish mill', 'Mill slot', 'Drill', 'Tap'],
  sleeve: ['Saw', 'Face', 'Rough turn', 'Drill', 'Bore', '*', 'Finish turn', 'Cut groove', 'Ream'],
};
const MATERIALS = {
  'C45 steel': ['Quench', 'Temper'],
  '42CrMo4 steel': ['Quench', 'Temper', 'Shot blast'],
  '304 stainless': ['Solution anneal'],
  '6061 aluminium': ['Age'],
  'CuZn39 brass': [],
};
const REQUIREMENTS = {
  'thread M12': ['Cut thread', 'Gauge thread'],
  'hardened to 58 HRC': ['Induction harden', 'Test hardness'],
  'Ra 0.4': ['Rough grind', 'Finish grind', 'Polish'],
  'free of cracks': ['Crack test', 'Demagnetise'],
  balanced: ['Balance'],
  anodised: ['Degrease', 'Anodise', 'Seal'],
  painted: ['Prime', 'Paint'],
  'serial number': ['Laser mark'],
};
const IDLE_NOTES = ['see drawing', 'urgent', 'sharp edges broken', 'to ISO 2768', 'customer supplies gauge'];
const WORKS = { 'in house': [], certified: ['Record dimensions', 'Certify'], export: ['Wrap'] };

function routeOf({ type, material, code, length, requirements }) {
  const between = [...MATERIALS[material], ...(length > 600 ? ['Straighten'] : []), 'Inspect'];
  return [
    'Issue material',
    'Check material',
    'Stamp batch',
    ...TYPES[type].flatMap((step) => (step === '*' ? between : step)),
    'Deburr',
    'Inspect',
    ...Object.entries(REQUIREMENTS).flatMap(([words, steps]) => (requirements.includes(words) ? steps : [])),
    'Wash',
    'Final inspection',
    ...WORKS[code],
    'Weigh',
    'Oil',
    'Pack',
    'Store',
  ];
}

/** `slips` is the share of routes from which a planner left out a step. */
function parts(count, { seed = 1, slips = 0 } = {}) {
  const random = seededRandom(seed);
  const one = (table) => Object.keys(table)[Math.floor(random() * Object.keys(table).length)];
  return Array.from({ length: count }, (_, i) => {
    const notes = [...Object.keys(REQUIREMENTS), ...IDLE_NOTES].filter(() => random() < 0.27);
    const part = {
      'part no': `P-${seed}-${i + 1}`,
      type: one(TYPES),
      material: one(MATERIALS),
      code: one(WORKS),
      length: 10 * Math.round(3 * 40 ** random()),
      requirements: notes
        .map((note) => [random(), note])
        .sort(([a], [b]) => a - b)
        .map(([, note]) => note)
        .join('; '),
    };
    const route = routeOf(part);
    if (random() < slips) route.splice(Math.floor(random() * route.length), 1);
    return { ...part, route: route.join(' > ') };
  });
}

module.exports = { parts, routeOf };
