import { expect, test } from "@jest/globals";
import { windowOver } from "../../src/core/heightfield/lattice.js";
import { applyLayers } from "../../src/core/heightfield/layers/applyLayers.js";
import { bedPiece, bedPieces } from "../../src/core/heightfield/layers/bedPieces.js";
import { sine } from "../../src/core/heightfield/layers/stampLayer.js";
import { isInPolygon } from "../../src/plugins/features/geometry/polygon.js";
import { roadKind } from "../../src/plugins/features/kinds/road/kind.js";
import { differingPieces } from "../../src/plugins/features/model/sameData.js";
import { GROUNDS, LAYOUTS } from "../support/roadLayouts.js";
import { path, Plot, samplesOn } from "../support/roads.js";

const grounds = Object.values(GROUNDS);
const hills = GROUNDS["rough hills"];
const flat = () => 100;
const isSame = (a, b) => a.every((value, at) => Object.is(value, b[at]));
const faults = ({ warnings }) => warnings.filter((warning) => !/cuts|bank|narrower/.test(warning));

test.each(Object.keys(LAYOUTS).map((name, index) => [name, index]))("%s: no step, on any cells", async (name, index) => {
    // The grounds take turns, and so do the two smallest cells, which are slow.
    const cases = [index % 4 === 3 ? 0.5 : 1, 2, 8].map((cell, turn) => [cell, grounds[(index + turn) % 3]]);
    for (const [cell, ground] of cases) {
        const plot = new Plot(ground, cell, 150);
        for (const options of LAYOUTS[name]) {
            const earlier = plot.features.flatMap(({ line, spec }) => [...samplesOn(line, spec.width - 0.1, cell).values()]);
            const before = earlier.map((place) => plot.sampleAt(...place));
            expect(faults(await plot.add({ ...options, reach: 12 }))).toEqual([]);
            expect(isSame(earlier.map((place) => plot.sampleAt(...place)), before)).toBe(true); // prettier-ignore
        }
        const { excess, pairs } = plot.worstStep();
        expect(pairs).toBeGreaterThan(10);
        expect({ cell, excess }).toEqual({ cell, excess: Math.min(excess, 0.02) });
        // Triangles cut the corners of a curved profile, the more the larger they are.
        for (const road of plot.features) expect(plot.worstOffset(road)).toBeLessThan(Math.max(0.025 * cell, 0.03));
    }
});

test("the ground is the same to the bit in any window and stride, and however a bed is cut into pieces", async () => {
    const plot = new Plot(hills, 2, 128);
    for (const options of [...LAYOUTS["a road through a site"], ...LAYOUTS.hairpins]) await plot.add(options);
    await plot.add({ points: [{ x: -100, z: 60 }, { x: 0, z: 70, bridge: true }, { x: 40, z: 60 }, { x: 110, z: 0 }] }); // prettier-ignore
    for (const [column, row, size, stride] of [
        [-64, -64, 128, 2],
        [-63, -50, 99, 3],
        [-17, 5, 30, 1],
        [-64, -64, 128, 16],
        [3, -9, 1, 1],
    ]) {
        // prettier-ignore
        const area = windowOver(plot.lattice, { column, row, size }, stride, 0);
        const read = (heights) => Float32Array.from([...area.rows].flatMap((v) => [...area.columns].map((u) => plot.sampleAt(u, v, heights)))); // prettier-ignore
        const heights = read(plot.source);
        applyLayers(heights, area, plot.lattice, plot.layers);
        expect(isSame(heights, read(plot.heights))).toBe(true);
    }
    const stations = plot.features[2].line.map((point, at) => ({
        ...point,
        halfWidth: 3 + Math.sin(at / 9),
        reach: 10 + (at % 7),
    }));
    const style = { cut: 1, fill: 0.5, margin: 2, rounding: 2 };
    const single = stations.slice(1).map((station, at) => bedPiece([stations[at], station], style));
    const results = [bedPieces(stations, style), [bedPiece(stations, style)], single.reverse()].map((layers) => {
        const heights = plot.source.slice();
        applyLayers(heights, plot.area, plot.lattice, layers);
        return heights;
    });
    expect(results.map((heights) => isSame(heights, results[0]))).toEqual([true, true, true]);
    expect(isSame(results[0], plot.source)).toBe(false);
});

test("banks lie at their grades, and land within their reach with no cliff on ground steeper than they are", async () => {
    for (const [y, options, grade] of [
        [112, {}, -0.67],
        [88, {}, 1],
        [112, { fillGrade: 2 }, -2],
        [92, { cutGrade: 0.5 }, 0.5],
    ]) {
        // prettier-ignore
        const plot = new Plot(flat, 0.5, 60);
        await plot.add({ points: path([-10, y, 0], [10, y, 0]), maxGrade: 0, ...options });
        expect(plot.heightAt(0, 8) - plot.heightAt(0, 7)).toBeCloseTo(grade, 2);
        expect([plot.heightAt(0, 3), plot.heightAt(0, 35)]).toEqual([y, 100]);
    }
    const cliff = new Plot((x, z) => 1.1 * z, 1, 70);
    await cliff.add({ points: path([-40, 0], [40, 0]), reach: 40 });
    const across = Array.from({ length: 121 }, (_, at) => cliff.heightAt(0, at - 60));
    const slopes = across.slice(1).map((height, at) => height - across[at]);
    expect(Math.max(...slopes)).toBeLessThan(2.1);
    expect(Math.max(...slopes.slice(1).map((slope, at) => Math.abs(slope - slopes[at])))).toBeLessThan(0.7);
    for (const z of [-45, 45]) expect(cliff.heightAt(0, z)).toBeCloseTo(1.1 * z, 4);
});

test("pinned points are met, crests are rounded, and a road that is too short is refused with the length that it needs", async () => {
    const plot = new Plot(flat, 1);
    const points = path([-150, 100, 0], [0, 111, 0], [150, 99, 0]);
    const { line } = await plot.add({ points });
    for (const { x, y, z } of points) expect(plot.heightAt(x, z)).toBeCloseTo(y, 2);
    const grades = line.slice(1).map(({ x, y }, at) => (y - line[at].y) / (x - line[at].x));
    expect(Math.max(...grades.slice(1).map((grade, at) => Math.abs(grade - grades[at])))).toBeLessThan(0.015);

    const ramp = new Plot(hills, 2);
    expect(faults(await ramp.add({ points: path([-100, 90, 0], [100, 110, 0]) }))).toEqual([]);
    expect(ramp.heightAt(50, 2)).toBeCloseTo(105, 2);
    await expect(plot.add({ points: path([0, 0, 0], [50, 0], [100, 50, 0]) })).rejects.toThrow(/points\[0\] and points\[2\].* needs 500 m .* has 100 m/); // prettier-ignore
});

test("roads that are pinned side by side keep their own heights, and where no road is possible a warning says where", async () => {
    const level = (y, z) => ({ width: 8, maxGrade: 0.01, points: path([-60, y, z], [0, y, z], [60, y, z]) });
    const plot = new Plot(flat, 1, 100);
    await plot.add(level(100, 0));
    expect(faults(await plot.add(level(106, 12)))).toEqual([]);
    expect(plot.worstStep().excess).toBeLessThan(0.02);
    expect([plot.heightAt(0, 4), plot.heightAt(0, 8)]).toEqual([100, 106]);
    expect(faults(await plot.add(level(97, -5)))).toEqual([
        expect.stringMatching(/overlaps an earlier road.* 60 m from its start/),
    ]);
    expect([plot.heightAt(0, -4), plot.heightAt(0, -6)]).toEqual([100, 97]);

    const crossing = path([-100, 100, 0], [0, 100, 0], [50, 30], [0, 60], [-20, 108, 0], [-20, 108, -60]);
    expect(faults(await new Plot(flat).add({ points: crossing }))).toContainEqual(
        expect.stringMatching(/overlaps itself.*points\[4\]/),
    );
    crossing[3].bridge = crossing[4].bridge = true;
    const overpass = new Plot(flat);
    expect(faults(await overpass.add({ points: crossing }))).toEqual([]);
    expect(overpass.heightAt(-20, 0)).toBeLessThan(102);

    const { warnings } = await new Plot(grounds[0], 4).add({ points: path([-150, 0], [150, 0]) });
    expect(warnings.toSorted()).toEqual([/cuts 30 m deep, 300 m from/, /narrower than three/, /bank 30 m high, 0 m from/].map((words) => expect.stringMatching(words))); // prettier-ignore
});

test("a bridge leaves the ground alone and lays no soil, and a road goes on over holes and off the edge", async () => {
    const gorge = (x) => (Math.abs(x - 100) < 9 ? NaN : 100 - Math.max(20 - Math.abs(x) / 2, 0));
    const plot = new Plot(gorge, 2);
    const road = await plot.add({ points: [{ x: -140, z: 0 }, { x: -44, z: 0, bridge: true }, { x: 36, z: 0 }, { x: 300, z: 0 }] }); // prettier-ignore
    for (let x = -38; x <= 30; x += 2) expect([plot.heightAt(x, 0), plot.heightAt(x, 6)]).toEqual([gorge(x), gorge(x)]);
    expect(road.line.every(({ y }) => Math.abs(y - 99) < 1.2)).toBe(true);
    expect(plot.worstOffset({ line: road.line.filter(({ x }) => x <= -44 || x >= 36) })).toBeLessThan(0.02);
    expect([plot.heightAt(100, 0), road.warnings]).toEqual([NaN, []]);
    expect(roadKind.bridgesOf(road.spec, road.solution)).toEqual([
        { from: expect.closeTo(96 / 440), to: expect.closeTo(176 / 440) },
    ]);
    const soilsAt = (x) => road.pieces.marks.filter(({ box }) => box.minX < x && x < box.maxX).map(({ soil }) => soil);
    expect([soilsAt(0), soilsAt(60)]).toEqual([[undefined], ["gravel"]]);
    expect((await plot.add({ points: path([500, 0], [600, 0]) })).warnings).toEqual([expect.stringMatching(/off the ground/)]);
});

test("a bridge that ends a road lands on the ground, and keeps grass out of its deck where that is low", async () => {
    const ground = (x) => 100 - Math.max(14 - Math.abs(x) / 2, 0) + Math.max(x - 40, 0) / 4;
    const points = [{ x: -140, z: 0 }, { x: -60, z: 0, bridge: true }, { x: 70, z: 0 }]; // prettier-ignore
    const backwards = [{ x: 70, z: 0, bridge: true }, { x: -60, z: 0 }, { x: -140, z: 0 }]; // prettier-ignore
    for (const each of [points, backwards]) {
        const { line, warnings, pieces } = await new Plot(ground).add({ points: each });
        expect([line.find(({ x }) => x === 70).y, warnings]).toEqual([expect.closeTo(107.5, 3), []]);
        const roleAt = (x) => pieces.marks.find(({ numbers }) => (numbers[0] - x) * (numbers.at(-3) - x) < 0).role;
        expect([-70.1, -50.1, 0.1, 68.1].map(roleAt)).toEqual(["road", "low bridge", "bridge", "low bridge"]);
    }
    const { warnings } = await new Plot(ground).add({ points: [{ x: -60, y: 100, z: 0, bridge: true }, { x: 0, z: 0 }] }); // prettier-ignore
    expect(warnings).toContainEqual(expect.stringMatching(/ends 8 m above the ground/));
});

test("no ground pokes through a deck at the lip of a gully, on a hillside", async () => {
    const ground = (x, z) => 100 + z / 5 - Math.max(14 - Math.abs(x) / 3, 0) + Math.max(2 - Math.abs(x - 46) / 2, 0);
    const points = [{ x: -140, z: 0 }, { x: -20, z: 0, bridge: true }, { x: 56, z: 0 }, { x: 140, z: 0 }]; // prettier-ignore
    const plot = new Plot(ground);
    const { line, warnings } = await plot.add({ points });
    const heights = line
        .filter(({ x }) => x > -20 && x < 56)
        .flatMap(({ x, y }) => [-3, 0, 3].map((z) => plot.heightAt(x, z) - y));
    expect([Math.max(...heights), warnings]).toEqual([expect.closeTo(0, 1), []]);
});

test("an abutment leaves no pit in a sharp bend, nor in a later road that crosses it", async () => {
    const bend = new Plot(flat, 1, 80);
    await bend.add({ width: 12, points: [{ x: -70, y: 108, z: 0 }, { x: 40, y: 108, z: 0, bridge: true }, { x: -60, y: 108, z: 40 }] }); // prettier-ignore
    const crossed = new Plot(flat, 1, 80);
    await crossed.add({ width: 12, points: [{ x: -70, y: 108, z: 0 }, { x: 0, y: 108, z: 0, bridge: true }, { x: 70, y: 108, z: 0 }] }); // prettier-ignore
    await crossed.add({ points: path([4, -70], [4, 70]) });
    expect(Math.max(bend.worstStep().excess, crossed.worstStep().excess)).toBeLessThan(0.02);
});

test("a road that cannot come down to an earlier one passes over it", async () => {
    const plot = new Plot(flat, 2, 110);
    await plot.add({ width: 8, points: path([0, -100], [0, 100]) });
    const pinned = await plot.add({ points: path([-50, 109, -60], [50, 109, -50]) });
    // This one must first cross a road on a high bank.
    await plot.add({ width: 8, points: path([-35, 110, 10], [-35, 110, 100]) });
    const free = await plot.add({ points: path([-100, 50], [100, 60]) });
    for (const { line, solution, warnings } of [pinned, free]) {
        expect([solution.bridges.length, faults({ warnings })]).toEqual([2, []]);
        const [start, end] = solution.bridges.map((at) => line[at]);
        for (const { x, y, z } of [start, end]) expect(plot.heightAt(x, z)).toBeCloseTo(y, 1);
        expect(Math.min(...line.filter(({ x }) => Math.abs(x) < 4).map(({ y }) => y))).toBeGreaterThan(104.49);
    }
    for (let z = -90; z <= 90; z += 2) expect([plot.heightAt(-4, z), plot.heightAt(4, z)]).toEqual([100, 100]);
    expect(plot.worstStep().excess).toBeLessThan(0.02);

    const low = await plot.add({ points: path([-9, 103, -90], [9, 103, -90]) });
    expect(faults(low)).toEqual([expect.stringMatching(/lacks 1.1 m of its clearance/)]);

    const dual = new Plot(flat, 2, 80);
    for (const x of [-15, 15]) await dual.add({ points: path([x, -70], [x, 70]) });
    const over = await dual.add({ points: path([-60, 108, 0], [60, 108, 0]) });
    expect([over.solution.bridges.length, faults(over)]).toEqual([4, []]);
});

test("moving one point of a long road changes only the pieces near it", async () => {
    const points = Array.from({ length: 21 }, (_, at) => ({ x: 100 * at - 1000, z: 30 * Math.sin(at) }));
    const layersOf = async () => (await new Plot((x, z) => hills(x / 4, z / 4) / 2, 8, 1010).add({ points })).pieces.layers;
    const before = await layersOf();
    points[10].z += 9;
    const changed = differingPieces(before, await layersOf());
    expect(changed.length).toBeGreaterThan(0);
    expect(Math.max(...changed.map(({ box }) => Math.abs(box.minX + box.maxX) / 2))).toBeLessThan(500);
});

test("a concave site is dead level at its median height, and a later site's banks leave it so", async () => {
    const plot = new Plot(hills, 1, 100);
    const points = path([-40, -40], [40, -40], [40, 40], [20, 40], [20, -20], [-20, -20], [-20, 40], [-40, 40]);
    const inside = [];
    for (let z = -40; z <= 40; z++) for (let x = -40; x <= 40; x++) if (isInPolygon(points, { x, z })) inside.push([x, z]);
    const sorted = inside.map((place) => plot.sampleAt(...place)).sort((a, b) => a - b);
    const { y } = (await plot.add({ kind: "site", points })).solution;
    expect(y).toBeCloseTo(sorted[sorted.length >> 1], 1);
    expect(plot.heightAt(0, 20)).not.toBe(y);
    await plot.add({ kind: "site", y: 125, points: path([50, -20], [80, -20], [80, 20], [50, 20], [50, -20]) });
    expect(new Set(inside.map(([x, z]) => plot.heightAt(x + 0.5, z + 0.5)))).toEqual(new Set([y]));
    expect(plot.heightAt(50, 0)).toBe(125);
});

test("bad options are refused by name", async () => {
    const points = path([0, 0], [50, 0]);
    for (const [options, reason] of [
        [{ points: [points[0]] }, /from 2 to/],
        [{ points: [points[0], points[0]] }, /different places/],
        [{ points: [points[0], { x: NaN, z: 0 }] }, /points\[1\]/],
        [{ points: path([0, 0], [3e5, 0]) }, /at most 200000 m/],
        [
            { points: Array.from({ length: 3000 }, (_, at) => ({ x: 20 * Math.sin(at), z: 20 * Math.cos(1.3 * at) })) },
            /too many times/,
        ],
        [{ points, maxGrade: 10 }, /0\.1 for 10%/],
        [{ points, width: 0 }, /width/],
        [{ points, soil: "tar" }, /unknown soil "tar"/],
        [{ points, widht: 3 }, /"width"/],
        [{ kind: "site", points: path([0, 0], [9, 9], [9, 0], [0, 9]) }, /crosses itself/],
        [{ kind: "site", points: path([0, 0], [9, 9], [18, 18]) }, /no area/],
    ])
        await expect(new Plot(flat, 8).add(options)).rejects.toThrow(reason);
});

test("the series for a stamp's turn agrees with Math.sin", () => {
    for (let angle = -20; angle < 20; angle += 0.37) expect(sine(angle)).toBeCloseTo(Math.sin(angle), 12);
    expect([sine(Math.PI / 2), Math.abs(sine(Math.PI))]).toEqual([1, 0]);
});
