import { expect, test } from "@jest/globals";
import { History } from "../../src/core/edit/history.js";
import { PaintLayer } from "../../src/core/edit/paintLayer.js";
import { PaintReader } from "../../src/core/edit/paintReader.js";
import { createRandom } from "../../src/core/generation/arithmetic.js";

function soilsAt(reader, x, z) {
    const laid: number[] = [];
    reader.read(x, 0, z, { tint: new Float64Array(3), lay: (soil, weight) => weight > 0 && laid.push(soil, weight) });
    return laid;
}

test("a reader that follows a trail of dabs, with undos, agrees with a new one and seldom starts again", async () => {
    const [random, history, paint] = [createRandom(5), new History(() => Infinity), new PaintLayer(() => {})];
    const reader = new PaintReader(paint);
    const roots = new Set();
    for (let step = 0; step < 600; step++) {
        const [x, z, scale] = [step / 3, 6 * random(), 1 / (0.5 + 3 * random())];
        if (step % 100 === 99) history.undo();
        await paint.addAsync([x, 0, z, scale, 0, scale, 0.5, 0.5, step % 7, -1, -1, -1], history);
        history.endEdit();
        const fresh = new PaintReader({ dabs: paint.dabs });
        for (const place of [x, x - 1, x * random()]) expect(soilsAt(reader, place, z)).toEqual(soilsAt(fresh, place, z));
        expect(soilsAt(reader, x, z).slice(0, 2)).toEqual([step % 7, 0.5]);
        roots.add(reader["_root"]);
    }
    expect(roots.size).toBeLessThan(20);
});

test("a dab on a heap of others takes no longer to add than the first", () => {
    const paint = { dabs: new Float64Array(), removals: 0 };
    const reader = new PaintReader(paint);
    let reads = 0;
    const readsFor = (count) => {
        const dabs = Array.from({ length: count }, () => [0, 0, 0, 0.1, 0, 0.1, 1, 0.5, 1, 1, 1, 1]).flat();
        paint.dabs = new Proxy<any>(dabs, { get: (target, key) => (reads++, target[key]) });
        reads = 0;
        soilsAt(reader, 1, 1);
        return reads;
    };
    readsFor(10);
    const first = readsFor(110);
    readsFor(500);
    expect(readsFor(600)).toBeLessThan(2 * first);
});
