const assert = require('node:assert/strict');
const { plainValues } = require('../dist/nodes/shared/field-values');

const [GOOD, GOOD_CLAMPED, UNCERTAIN, BAD] = [0, 0x300000, 0x40900000, 0x80310000];
const wrapped = (value, status = GOOD) => ({ value: { value }, statusCode: { value: status } });

describe('OPC UA values', () => {
  it('take their names from the items of a batch, and are missing unless they are good', () => {
    const topic = [
      { nodeId: 'ns=3;s="Lathe"."spindle"' },
      { nodeId: 'ns=2;i=7', browseName: 'bed' },
      { nodeId: 'ns=2;s=room' },
      { nodeId: 'ns=2;i=9' },
    ];
    const payload = [wrapped(31), wrapped(24, GOOD_CLAMPED), wrapped(21, UNCERTAIN), wrapped(0, BAD)];
    assert.deepEqual(plainValues(payload, { topic }), { spindle: 31, bed: 24, room: null, 'ns=2;i=9': null });
  });

  it('keep their whole ids where the last parts are alike', () => {
    const items = [{ nodeId: 'ns=1;s=Main.temp' }, { nodeId: 'ns=1;s=Sub.temp' }];
    assert.deepEqual(plainValues([wrapped(1), wrapped(2)], { items }), { 'ns=1;s=Main.temp': 1, 'ns=1;s=Sub.temp': 2 });
  });

  it('may come by name, or one at a time', () => {
    const block = Float32Array.of(1, 2);
    assert.deepEqual(plainValues({ a: wrapped(block), b: wrapped(5, BAD), c: 3 }, {}), { a: block, b: null, c: 3 });
    assert.deepEqual(
      [GOOD, BAD].map((value) => plainValues(5, { statusCode: { value } })),
      [5, null],
    );
    assert.equal(plainValues(block, { statusCode: 200 }), block);
  });
});
