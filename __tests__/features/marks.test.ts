import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { FromHalfFloat } from "@babylonjs/core/Misc/halfFloat.js";
import { describe, expect, test } from "@jest/globals";
import { decode } from "fast-png";
import { planOver, windowRound } from "../../src/core/heightfield/chunkJobs.js";
import { endlessLattice } from "../../src/core/heightfield/lattice.js";
import { PageGrid } from "../../src/core/heightfield/pageGrid.js";
import { Sites } from "../../src/core/heightfield/sites.js";
import { bakeSoilParts } from "../../src/core/heightfield/soilPage.js";
import { bakeSurface } from "../../src/core/heightfield/surfacePage.js";
import { checkMarkOptions } from "../../src/core/scatter/markRule.js";
import { ALL_READERS } from "../../src/core/soil/layerReaders.js";
import { SoilMixer } from "../../src/core/soil/soilMixer.js";
import { MeshSource, TerrainSystem, VoxelSource } from "../../src/index.js";
import { ruleRows } from "../../src/inspector/ruleRows.js";
import { measureCover } from "../../src/plugins/canopy/coverJob.js";
import { contextOf } from "../../src/plugins/contextOf.js";
import { boxAround } from "../../src/plugins/features/geometry/points.js";
import { distanceToSegment, edgesOf, isInPolygon } from "../../src/plugins/features/geometry/polygon.js";
import { MarkSet } from "../../src/plugins/features/marks/markSet.js";
import { bakeHeightfield } from "../../src/plugins/grass/baking/bakeHeightfield.js";
import { cellOf, LAYER, TILE_COLUMNS, TILE_TEXELS, withBorder } from "../../src/plugins/grass/baking/tileLayout.js";
import { GrassPlugin } from "../../src/plugins/grass/grassPlugin.js";
import { crate, ORIGIN } from "../scatter/support.js";
import { useNullScene } from "../support/nullScene.js";
import { grid, hash } from "../support/terrains.js";

const host = useNullScene();
// Only the road has any red, so a page's red says how much of it is seen.
const SOILS = [
    { name: "turf", albedo: Color3.Green() },
    { name: "road", albedo: Color3.Red() },
    { name: "moss", albedo: Color3.Blue() },
];
const LEVEL = grid(129, 129, () => 0);
const LATTICE = endlessLattice(2);

/** A straight band through a point of the z axis, in pieces of 50 m. */
function band({ role = "road", width = 8, angle = 0, z = 0, length = 400, ...rest }: any = {}): any[] {
    const at = (along) => ({ x: along * Math.cos(angle), z: z + along * Math.sin(angle) });
    return Array.from({ length: length / 50 }, (_, piece) => {
        const points = [0, 10, 20, 30, 40, 50].map((along) => at(50 * piece + along - length / 2));
        const numbers = Float64Array.from(points.flatMap(({ x, z }) => [x, z, width / 2]));
        return { box: boxAround(points, width / 2), role, shape: "line", numbers, ...rest };
    });
}
const polygon = (ring, rest): any[] => [{ box: boxAround(ring, 0), shape: "polygon", numbers: edgesOf(ring), ...rest }];
const square = (x, z, half) => [-1, 1, 1, -1].map((side, at) => ({ x: x + side * half, z: z + (at < 2 ? -half : half) }));
const STAR = Array.from({ length: 14 }, (_, at) => {
    const radius = at % 2 ? 35 : 90;
    return { x: radius * Math.cos((at * Math.PI) / 7), z: radius * Math.sin((at * Math.PI) / 7) };
});
const distanceToRing = (ring, place) =>
    Math.min(...ring.map((from, at) => distanceToSegment(place, from, ring[(at + 1) % ring.length]))) *
    (isInPolygon(ring, place) ? -1 : 1);
const PLACES = Array.from({ length: 1500 }, (_, index) => ({ x: 240 * hash(index, 1) - 120, z: 240 * hash(index, 2) - 120 }));

function marksOf(terrain) {
    const set = new MarkSet(contextOf(terrain));
    return Object.assign((id, marks, place = 0) => set.setMarks([{ id, place, marks }]), { set });
}

async function open(rules = []) {
    const terrain = await host.heightmap(LEVEL, { width: 256 }, { soils: SOILS, rules });
    return { terrain, mark: marksOf(terrain) };
}

/** What a worker gets for a page of level ground. It has been through a copy, as a message has. */
function pageJob(terrain, texel, texels = 64) {
    const size = (texel * texels) / 2;
    const page = new PageGrid(LATTICE, { column: -size / 2, row: -size / 2, size }, texels, 0);
    const window = windowRound(page, Math.max(texel / 2, 1));
    const samples = { heights: new Float32Array(window.columns.length * window.rows.length) };
    const plan = structuredClone(planOver(contextOf(terrain).soils.createPlan(false), page));
    const mixing = () => [new Sites(page, window, samples), new SoilMixer(plan, ALL_READERS)] as const;
    return { page, lattice: LATTICE, square: page.square, texels, window, samples, plan, mixing };
}

/** The metres of road that are seen in each column of a far page. */
function widthsSeen(terrain, texel) {
    const { pixels } = bakeSurface(...pageJob(terrain, texel).mixing()).color;
    const widths = new Array(64).fill(0);
    for (let at = 0; at < 64 * 64; at++) widths[at % 64] += (texel * pixels[4 * at]) / 255;
    return widths.slice(2, -2);
}

describe("the soils of features", () => {
    test("lie exactly within their outlines, in order, under paint and over rules", async () => {
        const { terrain, mark } = await open([{ soil: "moss", noise: [0.5, 1], noiseSize: 20, ragged: 2 }]);
        const soils = () => PLACES.map(({ x, z }) => terrain.getSoilAtCoordinates(x, z));
        const before = soils();
        const isOnRoad = ({ x, z }) => Math.abs(z * Math.cos(0.4) - x * Math.sin(0.4)) < 10;
        const road = band({ soil: "road", width: 20, angle: 0.4 });
        mark("road", road, 2);
        mark("site", polygon(STAR, { role: "site", soil: "moss" }), 1);
        expect(soils()).toEqual(
            PLACES.map((place, at) => (isOnRoad(place) ? "road" : isInPolygon(STAR, place) ? "moss" : before[at])),
        );
        const { data, width } = decode((await terrain.exportTileMapAsync({ size: 128 })).bytes);
        expect(data[4 * (64 * width + 64) + 3]).toBe(1);

        mark("road", road, 0);
        expect(terrain.getSoilAtCoordinates(0, 0)).toBe("moss");
        await terrain.paintAsync({ soil: "turf", center: { x: 0, y: 0, z: 0 }, radius: 5, strength: 1 });
        expect(terrain.getSoilAtCoordinates(0, 0)).toBe("turf");
        await terrain.undoAsync();
        mark("road", []);
        mark("site", []);
        expect(soils()).toEqual(before);
        expect(pageJob(terrain, 2).plan.marks).toBeUndefined();
    });

    test("have a straight edge between the texels of a soil page, over a mix of other soils", async () => {
        const { terrain, mark } = await open([{ soil: "moss", strength: 0.45 }]);
        for (const angle of [0.03, 0.3, Math.PI / 4]) {
            mark("road", band({ soil: "road", angle, z: 0.37 }));
            const { page, mixing } = pageJob(terrain, 2);
            const { cells, tint } = bakeSoilParts(...mixing());
            /** As the shader does: the road's weight less the heaviest of the others, and the sharpness. */
            const read = (x, z) => {
                const [u, v] = [x, z].map((metres) => (metres - page.x(0)) / 2);
                const cell = 8 * (Math.floor(v) * 63 + Math.floor(u));
                const shares = [0, 1, 2, 3].map((at) => (at & 1 ? u % 1 : 1 - (u % 1)) * (at & 2 ? v % 1 : 1 - (v % 1)));
                const sum = (value) => shares.reduce((total, share, corner) => total + value(corner, share), 0);
                const [first, second] = [cell, cell + 4].map((at) => ({
                    weight: sum((corner, share) => (share * (cells.pixels[at + corner] >> 2)) / 63),
                    id: sum((corner) => (cells.pixels[at + corner] & 3) << (2 * corner)) & 31,
                }));
                const weights = [first.weight, second.weight, 1 - first.weight - second.weight];
                const [road] = weights.splice(first.id === 1 ? 0 : second.id === 1 ? 1 : 2, 1);
                const texel = (corner) => (Math.floor(v) + (corner >> 1)) * 64 + Math.floor(u) + (corner & 1);
                return [road - Math.max(...weights), sum((corner, share) => share * tint.pixels[4 * texel(corner) + 3])];
            };
            for (let along = -40; along < 40; along += 0.7) {
                const beside = (metres) =>
                    read(
                        along * Math.cos(angle) - metres * Math.sin(angle),
                        0.37 + along * Math.sin(angle) + metres * Math.cos(angle),
                    );
                expect(beside(3.8)[0]).toBeGreaterThan(0);
                expect(beside(4.2)[0]).toBeLessThan(0);
                expect(beside(4)[1]).toBeGreaterThan(170);
                expect(beside(10)[1]).toBe(0);
            }
        }
    });

    test("keep their tone at every level, and never break into dots", async () => {
        const { terrain, mark } = await open([{ soil: "moss", strength: 0.5 }]);
        for (const angle of [0, 0.02, 0.5]) {
            mark("road", band({ soil: "road", angle, length: 5000 }));
            for (const texel of [2, 8, 16, 64]) {
                const widths = widthsSeen(terrain, texel).map((width) => width * Math.cos(angle));
                expect(Math.min(...widths)).toBeGreaterThan(7);
                expect(Math.max(...widths)).toBeLessThan(9);
            }
        }
        // A verge that a rule lays does not break up either.
        mark("road", band({ angle: 0.1, length: 5000 }));
        terrain.rules = [{ soil: "road", roadDistance: [0, 1] }];
        const widths = widthsSeen(terrain, 32);
        expect(Math.min(...widths)).toBeGreaterThan(5);
        expect(Math.max(...widths)).toBeLessThan(12);
    });

    test("travel with a job only where they are near, and simplified for far ground", async () => {
        const { terrain, mark } = await open();
        mark("near", band({ soil: "road", length: 5000 }));
        const sizeAt = (texel) => pageJob(terrain, texel).plan.marks.numbers.length;
        const sizes = [sizeAt(2), sizeAt(128)];
        // Each of the 100 pieces is one segment, and not five.
        expect(sizes[1]).toBe(100 * 15);
        expect(sizes[0]).toBeLessThan(160);
        mark("far", band({ soil: "road", z: 9000 }));
        mark("area", polygon(STAR, { role: "area", name: "unused" }));
        expect([sizeAt(2), sizeAt(128)]).toEqual(sizes);
    });

    test("announce only what differs, as far out as the rules look", async () => {
        const { terrain, mark } = await open([{ soil: "moss", roadDistance: [0, 30] }]);
        const boxes = [];
        contextOf(terrain).ground.events.afterChange.add((change) => boxes.push(...change.boxes));
        mark("road", band({ soil: "road" }));
        mark("other", band({ soil: "moss", length: 50 }), 1);
        boxes.length = 0;
        mark("road", band({ soil: "road" }), -5);
        expect(boxes).toEqual([]);
        mark("road", band({ soil: "road" }).slice(0, -1));
        expect(boxes).toMatchObject([{ minX: 146 - 31.5, maxX: 204 + 31.5, maxZ: 4 + 31.5 }]);
        mark("other", band({ soil: "moss", length: 50 }), -1);
        expect(boxes.length).toBeGreaterThan(1);
    });
});

describe("rules", () => {
    test("read areas and distances, in queries and in pages alike", async () => {
        const { terrain, mark } = await open();
        const cases: any[] = [
            [
                { area: "farm" },
                polygon(STAR, { role: "area", name: "farm", edge: 6 }),
                (place) => distanceToRing(STAR, place) + 3,
            ],
            [{ waterDistance: [0, 20] }, polygon(STAR, { role: "water" }), (place) => distanceToRing(STAR, place) - 20.25],
            [{ waterDistance: [-Infinity, -9] }, polygon(STAR, { role: "water" }), (place) => distanceToRing(STAR, place) + 8.75],
            [{ roadDistance: [5, 40] }, band({ z: 7 }), ({ z }) => Math.abs(Math.abs(z - 7) - 4 - 22.5) - 17.75],
            [{ roadDistance: [700, Infinity] }, band({ z: 704, length: 2000 }), ({ z }) => z - 0.25],
        ];
        for (const [condition, marks, beyond] of cases) {
            mark("feature", []);
            terrain.rules = [{ soil: "road", ...condition }];
            expect(terrain.getSoilAtCoordinates(0, 0)).toBe(condition.roadDistance?.[1] === Infinity ? "road" : "turf");
            mark("feature", marks);
            const clear = PLACES.filter((place) => Math.abs(beyond(place)) > 0.01);
            expect(clear.map(({ x, z }) => terrain.getSoilAtCoordinates(x, z) === "road")).toEqual(
                clear.map((place) => beyond(place) < 0),
            );
            const { page, mixing } = pageJob(terrain, 2, 128);
            const { pixels } = bakeSurface(...mixing()).color;
            let wrong = 0;
            for (let at = 0; at < 128 * 128; at++) {
                const metres = beyond({ x: page.x(at % 128), z: page.z(at >> 7) });
                if (Math.abs(metres) > 0.05 && pixels[4 * at] > 127 !== metres < 0) wrong++;
            }
            expect(wrong).toBe(0);
        }
    });

    test("are checked and saved with no feature there", async () => {
        const rules = [{ soil: "moss", area: "farm", roadDistance: [2, Infinity], blend: { roadDistance: 3 } }];
        const terrain = await host.heightmap(LEVEL, { width: 256 }, { soils: SOILS, rules });
        expect(terrain.getSoilAtCoordinates(0, 0)).toBe("turf");
        expect((await TerrainSystem.ParseAsync(JSON.parse(JSON.stringify(terrain.serialize())), host.scene)).rules).toEqual(
            rules,
        );
        const faults: any[] = [
            [{ area: 3 }, "area must be a name"],
            [{ roadDistance: 5 }, "roadDistance must be [from, to]"],
            [{ waterDistance: [0, 5000] }, "within 1000 m or infinite"],
            [{ roadDistance: [0, 5], blend: { roadDistance: -1 } }, "blend.roadDistance must be"],
        ];
        for (const [options, message] of faults) {
            expect(() => (terrain.rules = [{ soil: "moss", ...options }])).toThrow(message);
            expect(() => terrain.addScatter({ mesh: crate(host.scene), density: 1, ...options })).toThrow(message);
            await expect(terrain.addGrassAsync(options)).rejects.toThrow(message);
        }
        await expect(terrain.addGrassAsync({ avoid: ["roads"] })).rejects.toThrow("avoid");
    });
});

test("an area is moved, saved and undone, and the Inspector offers it to rules", async () => {
    const terrain = await host.heightmap(LEVEL, { width: 256 }, { soils: SOILS, rules: [{ soil: "moss" }] });
    await expect(terrain.addFeatureAsync({ kind: "area", points: STAR })).rejects.toThrow("needs a name");
    const area = await terrain.addFeatureAsync({ kind: "area", name: "farm", points: square(0, 0, 10) });
    const row: any = ruleRows(contextOf(terrain)).find(({ label }: any) => label === "Area");
    expect(row.choices).toEqual(["(anywhere)", "farm"]);
    row.change("farm");
    const soilsOf = (each) => [0, 50].map((x) => each.getSoilAtCoordinates(x, 0));
    expect(soilsOf(terrain)).toEqual(["moss", "turf"]);
    await area.updateAsync({ points: square(50, 0, 10) });
    expect(soilsOf(terrain)).toEqual(["turf", "moss"]);

    const grass = { area: "farm", roadDistance: [1, Infinity], avoid: ["site"] };
    await terrain.addGrassAsync(grass);
    const copy = await TerrainSystem.ParseAsync(JSON.parse(JSON.stringify(await terrain.serializeAsync())), host.scene);
    expect(soilsOf(copy)).toEqual(["turf", "moss"]);
    expect(copy.findPlugin(GrassPlugin).save()).toMatchObject(grass);
    await area.updateAsync({ name: "field" });
    expect(soilsOf(terrain)).toEqual(["turf", "turf"]);
    await terrain.undoAsync();
    await terrain.undoAsync();
    expect(soilsOf(terrain)).toEqual(["moss", "turf"]);
});

describe("plants", () => {
    const scatter = (terrain, options = {}) =>
        terrain.addScatter({ mesh: crate(host.scene), density: 0.1, range: 60, seed: 1, ...options });
    const list = async (layer, radius = 100) =>
        (await layer.getObjectsAsync(ORIGIN, radius)).map(({ position: { x, z } }) => ({ x, z }));
    /** A crate's corner, and the verge. */
    const CLEARANCE = Math.SQRT1_2 + 0.5;

    test("keep off roads, bridges, sites and water, unless asked, and nothing else moves", async () => {
        const { terrain, mark } = await open();
        const layer = scatter(terrain);
        const all = await list(layer);
        const site = square(40, 60, 15);
        mark("road", band());
        mark("bridge", band({ role: "bridge", z: 25 }));
        mark("river", band({ role: "water", z: -50, width: 20 }));
        mark("site", polygon(site, { role: "site" }));
        const toRoad = ({ z }) => Math.abs(z) - 4;
        const toWater = ({ z }) => Math.abs(z + 50) - 10;
        const isOffOthers = (place) => Math.abs(place.z - 25) - 4 > CLEARANCE && distanceToRing(site, place) > CLEARANCE;
        const cases: any[] = [
            [{}, (place) => toRoad(place) > CLEARANCE && toWater(place) > 0.5 && isOffOthers(place)],
            [{ avoid: [] }, () => true],
            [{ avoid: ["water"] }, (place) => toWater(place) > 0.5],
            [{ roadDistance: [0, 2] }, (place) => toRoad(place) > 0 && toRoad(place) < 2],
            [{ waterDistance: [-3, 1] }, (place) => toWater(place) > -3 && toWater(place) < 1],
            [{ area: "nowhere" }, () => false],
        ];
        for (const [options, isKept] of cases) expect(await list(scatter(terrain, options))).toEqual(all.filter(isKept));
        const blended = (await list(scatter(terrain, { roadDistance: [0, 2], blend: { roadDistance: 10 } }))).map(toRoad);
        expect(Math.max(...blended)).toBeGreaterThan(8);
        expect(Math.max(...blended)).toBeLessThan(12);
        for (const id of ["road", "bridge", "river", "site"]) mark(id, []);
        expect(await list(layer)).toEqual(all);
    });

    test("round a camera follow a road that is farther off than their tile", async () => {
        const { terrain, mark } = await open();
        const layer = scatter(terrain, { roadDistance: [0, 400] });
        host.look([0, 5, 0], [0, 0, 10]);
        await host.settle(terrain);
        expect(layer.stats.objects).toBe(0);
        mark("road", band({ z: 300 }));
        await host.settle(terrain);
        expect(layer.stats.objects).toBeGreaterThan(300);
    });

    test("keep to areas on meshes, offset maps and blocks", async () => {
        const create = (source, options = {}) => TerrainSystem.CreateAsync("terrain", { source, ...options }, host.scene);
        const look = { soils: SOILS, rules: [{ soil: "moss", area: "farm" }] };
        const floor = CreateGround("floor", { width: 100, height: 100, subdivisions: 50 }, host.scene);
        const meshes = [
            await create(new MeshSource([floor]), look),
            await host.heightmap(LEVEL, { width: 128, offsets: true }, look),
        ];
        for (const terrain of [...meshes, await create(new VoxelSource())]) {
            const all = await list(scatter(terrain), 25);
            const ring = square(5, 0, 10);
            marksOf(terrain)("farm", polygon(ring, { role: "area", name: "farm", edge: 0 }));
            const kept = await list(scatter(terrain, { area: "farm" }), 25);
            expect(kept.length).toBeGreaterThan(10);
            expect(kept).toEqual(all.filter((place) => isInPolygon(ring, place)));
            if (!meshes.includes(terrain)) continue;
            expect([5, 30].map((x) => terrain.getSoilAtCoordinates(x, 0))).toEqual(["moss", "turf"]);
            const { data, width } = decode((await terrain.exportTileMapAsync({ size: 64 })).bytes);
            expect([34, 60].map((column) => data[4 * (32 * width + column) + 3])).toEqual([2, 0]);
        }
    });

    test("of grass and far woods keep off a road that has no soil", async () => {
        const { terrain, mark } = await open();
        mark("road", band({ z: 4, length: 2000 }));
        mark("bridge", band({ role: "bridge", z: -5, width: 4 }));
        const markRule = checkMarkOptions("Grass", {});
        const area = { x: -8, z: -8, width: 16, depth: 16 };
        const marks = mark.set.cutForPlants(markRule, withBorder(area), cellOf(area));
        const request = { area, isGrassy: [true], heightScale: 1, markRule, marks, sky: undefined };
        const { pixels } = bakeHeightfield({ ...pageJob(terrain, 2, 16), ...request });
        const coverAt = (z) => pixels[4 * (((z + 8.25) / 0.5) * TILE_COLUMNS + LAYER.color * TILE_TEXELS + 9) + 3];
        expect([-5.25, -0.25, 0.25, 4.25].map(coverAt)).toEqual([255, 255, 0, 0]);

        const { rule } = scatter(terrain)._plan;
        const job = pageJob(terrain, 8, 16);
        const woods = mark.set.cutForPlants({ ...rule.marks, clearance: 3 }, job.page.area, 8);
        const cover = measureCover({ ...job, layers: [{ rule, crownArea: 10, lightness: 0 }], marks: [woods] });
        expect([8, 12].map((row) => FromHalfFloat(cover[2 * 16 * row]))).toEqual([0, 1]);
    });
});
