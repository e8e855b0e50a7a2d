// What is kept of many dabs, beside a plain reference that keeps them all.
import { expect, test } from "@jest/globals";
import { DAB, ERASER, NO_SOIL, paintIn } from "../../src/core/edit/dabs.js";
import { History } from "../../src/core/edit/history.js";
import { PaintLayer } from "../../src/core/edit/paintLayer.js";
import { PaintReader } from "../../src/core/edit/paintReader.js";
import { createRandom } from "../../src/core/generation/arithmetic.js";

function dab({ x = 0, y = 0, z = 0, radius = 8, soil = 1, strength = 1, hardness = 0.5, tint = -1, isBall = false }) {
    return [x, y, z, 1 / radius, isBall ? 1 / radius : 0, 1 / radius, strength, hardness, soil, tint, tint, tint];
}

/** `make` gets the dab's number, and a source of numbers from -1 to 1. */
function many(count, make) {
    const random = createRandom(3);
    return Array.from({ length: count }, (_, index) => dab(make(index, () => 2 * random() - 1)));
}

async function layAsync(dabs, paint = new PaintLayer(() => {}), history = new History(() => Infinity)) {
    for (const each of dabs) {
        await paint.addAsync(each, history);
        history.endEdit();
    }
    return paint;
}

const keptOf = (paint) => [...paintIn(paint).dabs];
const countOf = (paint) => keptOf(paint).length / DAB.size;

/** The largest difference in any soil's weight, or in the tint, at each of many places. */
function errorsOf(paint, dabs, half = 11) {
    const readers = [new PaintReader(paint), new PaintReader({ dabs: new Float64Array(dabs.flat()) })];
    const random = createRandom(8);
    return Array.from({ length: 300 }, () => {
        const [x, z] = [half * (2 * random() - 1), half * (2 * random() - 1)];
        const [ours, all] = readers.map((reader) => {
            const [weights, tint] = [[0, 0, 0], new Float64Array(3)];
            reader.read(x, 0, z, { tint, lay: (soil, weight) => (weights[soil] += weight) });
            return [...weights, tint[0]];
        });
        return Math.max(...ours.map((value, index) => Math.abs(value - all[index])));
    });
}

const MARKS = many(300, (index, any) => ({
    x: 40 * any(),
    z: 40 * any(),
    radius: 3,
    soil: index % 3,
    tint: index % 2 ? 0.5 : -1,
}));

test.each([
    ["one large eraser", [dab({ radius: 130, soil: ERASER })]],
    ["the brush that made them", MARKS.map(([x, , z]) => dab({ x, z, radius: 3, soil: ERASER }))],
    ["scrubbing", many(900, (n) => ({ x: 3 * (n % 30) - 44, z: 3 * Math.floor(n / 30) - 44, radius: 5, soil: ERASER }))],
    ["a weak eraser, again and again", many(12, () => ({ radius: 130, soil: ERASER, strength: 0.5 }))],
])("nothing is left of marks that are erased by %s", async (_, erasers) => {
    expect((await layAsync([...MARKS, ...erasers])).dabs.length).toBe(0);
});

test.each([
    ["alike", 120, () => ({})],
    ["of two soils, and weak", 120, (n) => ({ soil: n % 2, strength: 0.1 })],
    ["too weak to show alone", 120, () => ({ strength: 0.0005 })],
    ["of any tint", 120, (_, any) => ({ soil: NO_SOIL, tint: 1 + any() / 4 })],
    ["paint and erasers by turns", 120, (n) => ({ soil: n % 2 ? ERASER : 1, strength: 0.5 })],
    ["jittered", 700, (n, any) => ({ x: any(), z: any(), soil: n % 2, strength: 0.5 })],
    ["balls", 400, (n, any) => ({ x: any() / 4, y: any() / 4, soil: n % 2, isBall: true })],
    ["creeping along", 700, (n) => ({ x: n / 1000 })],
])("2,000 dabs on one spot keep their picture in few: %s", async (_, most, make) => {
    const dabs = many(2000, make);
    const paint = await layAsync(dabs);
    const errors = errorsOf(paint, dabs);
    expect(countOf(paint)).toBeLessThan(most);
    expect(Math.max(...errors)).toBeLessThan(0.12);
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.01);
});

test.each([
    ["a tint under a soil", [dab({ radius: 1, soil: NO_SOIL, tint: 0.5 }), dab({})]],
    ["a soil under a tint", [dab({ radius: 1 }), dab({ soil: NO_SOIL, tint: 0.5 })]],
    ["a cave's floor under its roof", [dab({ radius: 1, isBall: true }), dab({ y: 6, soil: 2, isBall: true })]],
    ["a hard mark under a soft eraser", [dab({ hardness: 1 }), dab({ soil: ERASER })]],
    ["a pinhole", [dab({}), ...many(4, (n) => ({ x: n & 1 ? 8 : -6, z: n & 2 ? 8 : -6, radius: 9.85, hardness: 1, soil: 2 }))]],
])("what still shows is kept: %s", async (_, dabs) => {
    expect(keptOf(await layAsync(dabs))).toEqual(dabs.flat());
});

test("undo and redo restore every dab exactly, and the same dabs give the same paint after an undo or a save", async () => {
    const dabs = many(500, (n, any) =>
        n % 4 ? { x: any() / 9 } : { x: 9 * any(), z: 9 * any(), radius: 4 + 3 * any(), soil: n % 12 ? 2 : ERASER },
    );
    const [paint, history] = [new PaintLayer(() => {}), new History(() => Infinity)];
    const reader = new PaintReader(paint);
    const states = [keptOf(paint)];
    for (let start = 0; start < dabs.length; start += 10) {
        history.beginStroke();
        await layAsync(dabs.slice(start, start + 10), paint, history);
        history.endStroke();
        states.push(keptOf(paint));
    }
    expect(countOf(paint)).toBeLessThan(300);
    const soilsOf = (each) => {
        const weights = [0, 0, 0];
        each.read(7, 0, 1, { tint: new Float64Array(3), lay: (soil, weight) => (weights[soil] += weight) });
        return weights;
    };
    const expectState = (step) => {
        expect(keptOf(paint).join()).toBe(states[step].join());
        expect(soilsOf(reader)).toEqual(soilsOf(new PaintReader(paintIn(paint))));
    };
    for (let step = 49; history.undo(); step--) expectState(step);
    for (let step = 1; history.redo(); step++) expectState(step);
    for (let step = 0; step < 25; step++) history.undo();
    const reopened = new PaintLayer(() => {});
    reopened.load(paintIn(paint).dabs);
    for (const each of [paint, reopened]) expect(keptOf(await layAsync(dabs.slice(250), each))).toEqual(states[50]);
});

test("a save's dabs are opened as they are, hidden or not", () => {
    const dabs = [dab({}), dab({ soil: ERASER })].flat();
    const paint = new PaintLayer(() => {});
    paint.load(new Float64Array(dabs));
    expect(keptOf(paint)).toEqual(dabs);
});
