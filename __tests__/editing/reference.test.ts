// Random sessions against a plain reference: a list of whole states.
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { createWorld, flat } from "../voxel/support.js";
import { at, PLAIN, reopenAsync } from "./support.js";

const host = useNullScene();
const HALF = 40;
const slope = (x) => 10 + x / 4;
const whole = (min, max) => fc.integer({ min, max });
const edits = fc.record({
    kind: fc.constantFrom("raise", "lower", "flatten", "hole", "fill", "paint", "erase"),
    x: whole(-HALF, HALF),
    z: whole(-HALF, HALF),
    size: whole(1, 25),
    value: whole(0, 2),
});
const others = fc.constantFrom("undo", "undo", "undo", "redo", "redo", "begin", "end", "end", "evict", "save");
const sessions = fc.array(fc.oneof(edits, others), { minLength: 25, maxLength: 40 });
const COLUMNS = Array.from({ length: 27 * 27 }, (_, index) => [3 * (index % 27) - 39, 3 * Math.floor(index / 27) - 39]);

/** Hard brushes, whose rims pass between the samples. A cell has no ground if a corner is cut, so those at a rim are not compared. */
const heightfield = {
    start: () => COLUMNS.map(([x]) => ({ height: slope(x), isCut: false, soil: "loam" })),
    async edit(terrain, state, { kind, x, z, size, value }) {
        const brush = { center: at(x, 7 * value, z), radius: size + 0.3, hardness: 1 };
        const soil = PLAIN.soils[value].name;
        if (kind === "paint" || kind === "erase")
            await terrain.paintAsync({ ...brush, ...(kind === "paint" ? { soil } : { erase: true }) });
        else await terrain.sculptAsync({ ...brush, mode: kind, amount: kind === "flatten" ? undefined : value + 1 });
        return state.map((old, index) => {
            const beyond = Math.hypot(COLUMNS[index][0] - x, COLUMNS[index][1] - z) - brush.radius;
            const sure = (inside, outside) => (Math.abs(beyond) < 2 ? undefined : beyond < 0 ? inside : outside);
            if (kind === "hole" || kind === "fill") return { ...old, isCut: sure(kind === "hole", old.isCut) };
            if (kind === "paint" || kind === "erase") return { ...old, soil: sure(kind === "paint" ? soil : "loam", old.soil) };
            const height = { raise: old.height + value + 1, lower: old.height - value - 1, flatten: 7 * value }[kind];
            return beyond > 0 ? old : { ...old, height };
        });
    },
    wrong: (terrain, state) =>
        COLUMNS.filter(([x, z], index) => {
            const { height, isCut, soil } = state[index];
            const found = terrain.getHeightAtCoordinates(x, z);
            if (found === undefined) return isCut === false;
            return isCut || found !== height || (soil && index % 8 === 0 && terrain.getSoilAtCoordinates(x, z) !== soil);
        }),
};

const blocks = {
    start: () => COLUMNS.flatMap(() => [-2, -1, 0].map((y) => flat(0, y))),
    async edit({ source }, state, { kind, x, z, size, value }) {
        const [low, high] = kind === "hole" ? [-2, -1] : kind === "raise" ? [0, 0] : [-1, 0];
        await source.fillAsync(at(x - size, low, z), at(x, high, z + size), value);
        return state.map((old, index) => {
            const [[u, v], y] = [COLUMNS[Math.floor(index / 3)], (index % 3) - 2];
            return u >= x - size && u <= x && v >= z && v <= z + size && y >= low && y <= high ? value : old;
        });
    },
    wrong: ({ source }, state) =>
        COLUMNS.filter(([x, z], index) => [0, 1, 2].some((y) => source.getBlock(x, y - 2, z) !== state[3 * index + y])),
};

test.each([
    [
        "a heightmap",
        heightfield,
        () =>
            host.heightmap(
                grid(91, 91, (u) => slope(u - 45)),
                {},
                PLAIN,
            ),
    ],
    ["a generated world", heightfield, () => host.procedural({ height: slope, width: Infinity, viewDistance: 32 }, PLAIN)],
    ["voxels", blocks, async () => (await createWorld(host.scene, { viewDistance: 16, minY: -8, maxY: 8 })).terrain],
] as any[])("edits, strokes, undos, evictions and saves agree with a reference on %s", async (name, model, open) => {
    const property = fc.asyncProperty(sessions, async (actions) => {
        let [terrain, state, focus] = [await open(), model.start(), undefined];
        let [done, undone, isInStroke, isOpen] = [[], [], false, false] as any[];
        const holdAsync = () => (focus = terrain.addFocus(at(0, 0, 0), 100)).whenReadyAsync();
        await holdAsync();
        for (const action of actions) {
            if (action === "begin" || action === "end") {
                terrain[`${action}Stroke`]();
                [isInStroke, isOpen] = [action === "begin", false];
            } else if (action === "undo" || action === "redo") {
                const [from, to] = action === "undo" ? [done, undone] : [undone, done];
                const isEvicted = actions.length % 2 === 0;
                if (isEvicted) focus.dispose();
                expect(await terrain[`${action}Async`]()).toBe(from.length > 0);
                if (isEvicted) await holdAsync();
                if (from.length > 0) state = (to.push(state), from.pop());
                isOpen = false;
            } else if (action === "evict") {
                focus.dispose();
                expect(terrain.isExactAt(0, 0)).toBe(name === "a heightmap");
                await holdAsync();
            } else if (action === "save") {
                const old = terrain;
                terrain = await reopenAsync(old, host.scene, "", { height: slope, generate: flat });
                old.dispose();
                await holdAsync();
                [done, undone, isInStroke, isOpen] = [[], [], false, false];
            } else {
                // An edit that changes nothing is no step.
                const [before, saved] = [state, JSON.stringify(terrain.serialize().terrain.edits)];
                state = await model.edit(terrain, state, action);
                if (JSON.stringify(terrain.serialize().terrain.edits) !== saved)
                    [undone, done, isOpen] = [[], isOpen ? done : [...done, before], isInStroke];
            }
            expect(model.wrong(terrain, state)).toEqual([]);
        }
        terrain.dispose();
    });
    await fc.assert(property, { seed: 9, numRuns: 2, endOnFailure: true });
});
