const assert = require('node:assert/strict');
const fc = require('fast-check');
const { RegisterMap } = require('../dist/lib');
const { deploy, undeploy } = require('./support/flow');

const single = (register) => new RegisterMap({ registers: [{ name: 'x', ...register }] });

describe('plc-registers', () => {
  const known = [
    [{ type: 'int16' }, -10, [65526]],
    [{ type: 'int16', scale: '0.1' }, -0.3, [65533]],
    [{ type: 'uint16', order: 'BADC' }, 0x1234, [0x3412]],
    [{ type: 'int16', order: 'CDAB' }, 0x1234, [0x1234]],
    [{ type: 'int32' }, -2, [65535, 65534]],
    [{ type: 'uint32', order: 'ABCD' }, 0xaabbccdd, [0xaabb, 0xccdd]],
    [{ type: 'uint32', order: 'CDAB' }, 0xaabbccdd, [0xccdd, 0xaabb]],
    [{ type: 'uint32', order: 'BADC' }, 0xaabbccdd, [0xbbaa, 0xddcc]],
    [{ type: 'uint32', order: 'DCBA' }, 0xaabbccdd, [0xddcc, 0xbbaa]],
    [{ type: 'float32' }, Math.fround(22.362), [16818, 58720]],
    [{ type: 'float32', order: 'CDAB' }, Math.fround(22.362), [58720, 16818]],
    [{ type: 'bool' }, true, [1]],
    [{ type: 'bool', bit: 15 }, true, [32768]],
  ];
  for (const [register, x, words] of known) {
    it(`turns ${x} as ${Object.values(register).join(' ')} into ${words.join(', ')} and back`, () => {
      assert.deepEqual(single(register).encode({ x }), words);
      assert.deepEqual(single(register).decode(words), { x });
    });
  }

  it('comes back within half a count, or refuses', () => {
    const ranges = {
      int16: [-32768, 32767],
      uint16: [0, 65535],
      int32: [-(2 ** 31), 2 ** 31 - 1],
      uint32: [0, 2 ** 32 - 1],
    };
    const register = fc.record({
      type: fc.constantFrom(...Object.keys(ranges)),
      order: fc.constantFrom('ABCD', 'CDAB', 'BADC', 'DCBA'),
      scale: fc.constantFrom(1, 0.1, 0.001, -2),
    });
    const counts = fc.tuple(
      fc.constantFrom(0, 2 ** 15, -(2 ** 15), 2 ** 16, 2 ** 31, -(2 ** 31), 2 ** 32),
      fc.integer({ min: -3, max: 3 }),
    );
    const check = (settings, [edge, beyond]) => {
      const [map, [min, max], count] = [single(settings), ranges[settings.type], edge + beyond];
      const x = (count + 0.3) * settings.scale;
      if (count < min || count > max) assert.throws(() => map.encode({ x }), /holds only/);
      else assert.ok(Math.abs(map.decode(map.encode({ x })).x - x) < Math.abs(settings.scale) / 2);
    };
    fc.assert(fc.property(register, counts, check), { seed: 1, numRuns: 1000 });
  });

  it('gives back any float32 in every word order, and refuses one that would become infinite', () => {
    const check = (order, x) => {
      const map = single({ type: 'float32', order });
      if (!Number.isFinite(Math.fround(x))) return assert.throws(() => map.encode({ x }), { code: 'bad-value' });
      const words = map.encode({ x });
      assert.deepEqual([...Uint16Array.from(words)], words);
      assert.equal(map.decode(words).x + 0, Math.fround(x) + 0);
    };
    const order = fc.constantFrom('ABCD', 'CDAB', 'BADC', 'DCBA');
    fc.assert(fc.property(order, fc.oneof(fc.float(), fc.double()), check), { seed: 2, numRuns: 1000 });
  });

  it('refuses what is no finite number', () => {
    for (const type of ['int16', 'float32', 'bool']) {
      for (const x of [NaN, Infinity, null, undefined, '', 'high', [1], 1e39]) {
        assert.throws(() => single({ type }).encode({ x }), { code: 'bad-value', message: /'x'/ });
      }
    }
    assert.throws(() => single({ type: 'float32' }).decode([0x7fc0, 0]), /finite float32; got NaN/);
    for (const word of [65536, 1.5, null]) assert.throws(() => single({}).decode([word]), /Word 0/);
    assert.throws(() => single({ type: 'int32' }).decode([1]), /needs 2 words, but 1 came/);
  });

  it('lays out a block, and reads it as field nodes give it', () => {
    const bits = [0, 3].map((bit) => ({ name: `bit${bit}`, type: 'bool', position: 0, bit }));
    const map = new RegisterMap({ registers: [...bits, { name: 'count', type: 'uint32' }, { name: 'offset' }] });
    const values = { bit0: false, bit3: true, count: 65537, offset: -1 };
    assert.deepEqual(map.encode(values), [8, 1, 1, 65535]);
    for (const words of [
      [8, 1, 1, -1],
      Uint16Array.of(8, 1, 1, 65535),
      { data: [8, 1, 1, 65535] },
      Buffer.from('000800010001ffff', 'hex'),
    ]) {
      assert.deepEqual(map.decode(words), values);
    }
  });

  it('refuses overlaps, and a write across a word that it does not name', () => {
    assert.throws(
      () =>
        new RegisterMap({
          registers: [
            { name: 'a', type: 'int32' },
            { name: 'b', position: 1 },
          ],
        }),
      /'b' overlaps/,
    );
    assert.throws(() => single({ position: 2 }).encode({ x: 1 }), /position 0/);
    assert.deepEqual(single({ position: 2 }).decode([0, 0, 7]), { x: 7 });
  });

  it('as a node, sends words or a catchable error, never both', async () => {
    const { node, broken } = await deploy({
      node: { type: 'plc-registers', direction: 'encode', registers: [{ name: 'x' }] },
      broken: { type: 'plc-registers', registers: [] },
    });
    assert.deepEqual(await node({ payload: { x: -10 }, topic: 'a' }), { payload: [65526], topic: 'a', port: 1 });
    await assert.rejects(node({ payload: { x: 35360 } }), { message: /'x' is 35360.*-32768 to 32767/, sent: [] });
    await assert.rejects(broken({ payload: [1] }), { code: 'bad-setting' });
    await undeploy();
  });
});
