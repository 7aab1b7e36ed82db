import { readdirSync } from 'node:fs';

/** Imports run down this list. A folder of lib/ may use those on earlier lines, and the files that lie directly in lib/. */
const LAYERS = [
  ['engine', 'itemsets', 'signals', 'table', 'validation'],
  ['learners', 'plc', 'store'],
  ['pictures', 'yield'],
  ['tasks'],
  ['models'],
  ['service'],
  ['workbench'],
];

const folders = (path: string) =>
  readdirSync(new URL(path, import.meta.url), { withFileTypes: true }).flatMap((each) =>
    each.isDirectory() ? each.name : [],
  );

/** A later override replaces the rule of an earlier one, so each bars Node-RED again. */
function barring(files: string[], names: string[]) {
  const group = ['**/nodes/**', 'node-red', '@node-red/*', ...names.map((name) => `**/${name}/**`)];
  const message = 'Imports run one way. See docs/architecture.md.';
  return { files, rules: { 'no-restricted-imports': ['error', { patterns: [{ group, message }] }] } };
}

const notBelow = (folder: string) => {
  const level = LAYERS.findIndex((layer) => layer.includes(folder));
  if (level < 0) throw new Error(`Give lib/${folder} a place in LAYERS.`);
  const below = [folder, ...LAYERS.slice(0, level).flat()];
  return LAYERS.flat().filter((other) => !below.includes(other));
};

const tasks = folders('lib/tasks');

export default {
  plugins: ['typescript', 'unicorn', 'oxc', 'import'],
  categories: { correctness: 'error' },
  env: { node: true, es2026: true },
  rules: {
    eqeqeq: 'error',
    'no-undef': 'error',
    'prefer-const': ['error', { destructuring: 'all' }],
    'import/no-cycle': 'error',
    'typescript/no-explicit-any': 'error',
    'typescript/no-non-null-assertion': 'error',
  },
  overrides: [
    barring(['lib/*.ts'], LAYERS.flat()),
    barring(['lib/index.ts', 'lib/trained-model.ts'], ['service', 'workbench']),
    ...folders('lib').map((folder) => barring([`lib/${folder}/**`], notBelow(folder))),
    ...tasks.map((task) => barring([`lib/tasks/${task}/**`], [...notBelow('tasks'), ...tasks])),
    { files: ['**/*.ts'], rules: { 'no-undef': 'off' } },
    { files: ['test/**'], env: { mocha: true }, globals: { RED: 'readonly', $: 'readonly' } },
  ],
};
