import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { centredLattice, windowOver } from "../../src/core/heightfield/lattice.js";
import { mixPage } from "../../src/core/heightfield/mixPage.js";
import { PageGrid, resample } from "../../src/core/heightfield/pageGrid.js";
import { degreesOf, Sites } from "../../src/core/heightfield/sites.js";
import { bakeSoilParts } from "../../src/core/heightfield/soilPage.js";
import { bakeSurface } from "../../src/core/heightfield/surfacePage.js";
import { interpolateNoise } from "../../src/core/soil/blockNoise.js";
import { PatchNoise } from "../../src/core/soil/patchNoise.js";
import { PlaceBlock } from "../../src/core/soil/placeBlock.js";
import { PointMixer } from "../../src/core/soil/pointMixer.js";
import { ALL_READERS } from "../../src/core/soil/layerReaders.js";
import { checkRules } from "../../src/core/soil/rules.js";
import { addWeights, SoilMixer } from "../../src/core/soil/soilMixer.js";

const NAMES = ["a", "b", "c", "d", "e"];
const lattice = centredLattice(65, 65, 96, 96);
const whole = windowOver(lattice, { column: 0, row: 0, size: 64 }, 1, 0);
const samples = {
    heights: new Float32Array(65 * 65).map((_, at) => 14 * Math.sin((at % 65) / 7) * Math.cos(at / 65 / 9)),
    flow: new Uint8Array(65 * 65).map((_, at) => 4 * (at % 64)),
};
const RULES = [
    { soil: "b", slope: [20, 40], blend: { slope: 6 } },
    { soil: "c", height: [5, Infinity], curvature: [0.01, Infinity], blend: { height: 3, curvature: 0.05 }, strength: 0.7 },
    { soil: "d", flow: [0.8, 1], blend: { flow: 0.1 } },
    { soil: "e", height: [-Infinity, -11] },
];
const NOISY_RULES = [
    { soil: "b", slope: [25, 90], blend: { slope: 7 }, ragged: 1 },
    { soil: "c", noise: [0.6, 1], noiseSize: 12, blend: { noise: 0.1 } },
];

/** The left half is of one value, so that some blocks read only that. */
function mapOf(kind, soils) {
    const pixels = new Uint8Array(4 * 24 * 24).map((_, at) => {
        const isLeft = (at >> 2) % 24 < 12;
        if (kind === "tiles" && at % 4 === 3) return isLeft ? 255 : (at >> 3) % 7;
        return isLeft ? 255 * (at & 1) : (at * 97) % 256;
    });
    return { kind, soils, pixels, columns: 24, rows: 24, x: -40, z: -40, width: 80, depth: 80 };
}

function mixerOf(rules, maps = []) {
    const looks = NAMES.map((_, soil) => ({ color: [50 * soil, 200 - 40 * soil, 90], variation: 1 }));
    return new SoilMixer({ looks, rules: checkRules(rules, NAMES), maps }, ALL_READERS);
}

const sitesOver = (column, row, size, texels, gutter = 0) =>
    new Sites(new PageGrid(lattice, { column, row, size }, texels, gutter), whole, samples);

/** The largest difference between the weights of a page's texels and those of the same places mixed one by one. */
function gapToSinglePlaces(mixer, texels) {
    const weights = new Float64Array(texels * texels * NAMES.length);
    mixPage(sitesOver(0, 0, texels, texels), mixer, (first) => {
        const { count, columns } = mixer.block;
        for (let place = 0; place < count; place++)
            addWeights(mixer, place, weights, NAMES.length * (first + Math.floor(place / columns) * texels + (place % columns)));
    });
    const alone = new PointMixer(mixer.plan, ALL_READERS);
    let most = 0;
    for (let texel = 0; texel < texels * texels; texel += 7) {
        const gaps = weights.subarray(NAMES.length * texel, NAMES.length * (texel + 1));
        sitesOver(texel % texels, Math.floor(texel / texels), 1, 1).mix(alone, 0, 0);
        addWeights(alone, 0, gaps, 0, -1);
        most = Math.max(most, ...gaps.map(Math.abs));
    }
    return most;
}

test.each([
    ["rules", []],
    ["a splat map of layers", [mapOf("layers", [1, 2, -1, 4])]],
    ["splat maps of weights", [mapOf("weights", [1, -1, 2, -1]), mapOf("weights", [3, -1, -1, -1])]],
    ["a tile map", [mapOf("tiles", [])]],
])("with %s, a block has the weights of its places alone", (_, maps) => {
    expect(gapToSinglePlaces(mixerOf(RULES, maps), 41)).toBeLessThan(1e-6);
});

test.each([
    ["soft", NOISY_RULES],
    ["sharp", [{ soil: "b", noise: [0.5, 1], noiseSize: 20 }]],
    ["very ragged", [{ soil: "b", slope: [25, 90], ragged: 20 }]],
])("at %s borders, interpolated noise leaves a block's weights near those of its places alone", (_, rules) => {
    expect(gapToSinglePlaces(mixerOf(rules), 41)).toBeLessThan(0.2);
});

test("a block's noise is near that of each place, and within its range, and exact wherever it is above the floor", () => {
    const sizes = fc.integer({ min: 1, max: 400 });
    fc.assert(
        fc.property(fc.integer({ min: -1e6, max: 1e6 }), sizes, fc.nat(15), (start, size, cut) => {
            const block = new PlaceBlock();
            block.moveTo(start, -start, 1.5);
            const columns = 16 - cut;
            Object.assign(block, { stepX: 1.5, stepZ: 1.5, cutColumns: cut, columns, rows: 9, count: 9 * columns, cutRows: 3 });
            const noise = new PatchNoise(size, 3);
            const floored = Object.assign(new PatchNoise(size, 3), { floor: 0.2 });
            interpolateNoise(noise, block);
            interpolateNoise(floored, block);
            return noise.values.subarray(0, block.count).every((value, at) => {
                const exact = noise.at(start + 1.5 * (at % columns), 1.5 * Math.floor(at / columns) - start, 1.5);
                const isInRange = value >= noise.least - 1e-12 && value <= noise.greatest + 1e-12;
                return Math.abs(value - exact) < 0.15 && isInRange && Math.max(value, 0.2) === Math.max(floored.values[at], 0.2);
            });
        }),
    );
});

test("part of a page, baked alone, has the same texels wherever it starts", () => {
    const mixer = mixerOf([...RULES, ...NOISY_RULES]);
    const page = bakeSurface(sitesOver(16, 16, 32, 64, 8), mixer).color;
    const part = bakeSurface(sitesOver(18.5, 25.5, 13.5, 27), mixer).color;
    const rowOf = ({ pixels, columns }, column, row) => pixels.subarray(4 * (row * columns + column)).subarray(0, 4 * 27);
    for (let row = 0; row < 27; row++) expect(rowOf(part, 0, row)).toEqual(rowOf(page, 13, 27 + row));
});

test("a soil page's cell names its three heaviest soils, heaviest first", () => {
    const layers = ["b", "e", "c", "d"].map((soil, index) => ({ soil, strength: [0.9, 0.8, 0.1, 0.3][index] }));
    const { pixels } = bakeSoilParts(sitesOver(8, 8, 2, 2), mixerOf(layers)).cells;
    const [first, second] = [0, 4].map((start) => pixels.subarray(start, start + 4));
    const idsOf = (texel) => texel.reduce((bits, byte, corner) => bits | ((byte & 3) << (2 * corner)), 0);
    expect([idsOf(first) & 31, idsOf(second) & 31, idsOf(first) >> 5]).toEqual([4, 3, 1]);
    // Their weights are 0.504, 0.3 and 0.1134.
    expect([first[0] >> 2, second[0] >> 2]).toEqual([35, 20]);
});

test("the table of slopes is within 0.002 degrees", () => {
    const errors = Array.from({ length: 3000 }, (_, step) => degreesOf(step / 297) - (Math.atan(step / 297) * 180) / Math.PI);
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.002);
});

test.each([[[0, 0, 1, 2, 3, 3]], [[0, 2]], [[3, 2, 1]], [[0, 1, 1, 2]], [[2, 2]]])(
    "resampling at entries %j copies them",
    (at) => {
        const taps = (index) => ({ index: Int32Array.from(index), weight: new Float32Array(index.length) });
        expect([...resample(Float32Array.of(9, 9, 9, 9, 0, 1, 2, 3), 4, [taps(at), taps([1])])]).toEqual(at);
    },
);
