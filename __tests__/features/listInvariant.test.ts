// The ground is a function of the source, the sculpting and the list, whatever calls led to them.
import { expect, test } from "@jest/globals";
import { createRandom } from "../../src/core/generation/arithmetic.js";
import {
    createTerrainAsync,
    FEATURES,
    MOUND,
    pictureOf,
    reopenAsync,
    savedFeaturesOf,
    SOURCES,
} from "../support/featureWorlds.js";
import { useNullScene } from "../support/nullScene.js";

const host = useNullScene();
/** `FUZZ=20` plays twenty times as many games, and longer ones. */
const GAMES = Number(process.env.FUZZ ?? 1);
const STEPS = GAMES > 1 ? 80 : 24;

function randomFrom(seed: number) {
    const next = createRandom(seed);
    const between = (least, most) => least + next() * (most - least);
    const index = (count) => Math.floor(next() * count);
    return { next, between, index, pick: (list) => list[index(list.length)] };
}

/** Makes one call at random, and returns its promise. */
function makeCall(terrain, { next, between, index, pick }) {
    const place = () => ({ x: between(-100, 100), z: between(-100, 100) });
    const polygon = ({ x, z }) => [0, 2, 4].map((angle) => ({ x: x + 20 * Math.cos(angle), z: z + 20 * Math.sin(angle) }));
    // Lines often end on each other, so that there are junctions and confluences.
    const end = (kind) => {
        const other = pick(terrain.features.filter((feature) => feature.kind === kind && feature.length));
        const { x, z } = other && next() < 0.7 ? other.getPointAt(between(0.2, 0.8)) : place();
        return { x, z };
    };
    const shapeOf = (kind) =>
        ({
            stamp: () => ({
                heightmap: MOUND,
                center: { ...place(), y: 25 },
                mode: pick(["add", "set", "max"]),
                rotation: next(),
            }),
            site: () => ({ points: polygon(place()) }),
            lake: () => ({ center: { x: between(-50, -30), z: between(30, 50) }, radius: between(40, 70) }),
            river: () => ({ points: [next() < 0.5 ? { x: -40, z: 40 } : place(), place(), end("river")], width: between(5, 9) }),
            road: () => ({ points: [place(), place(), end("road")], width: between(6, 9) }),
            area: () => ({ name: "orchard", points: polygon(place()) }),
        })[kind]();
    const add = () => {
        const kind = pick([...Object.keys(FEATURES), "road", "river"]);
        return terrain.addFeatureAsync({ kind, ...shapeOf(kind) });
    };
    const feature = pick(terrain.features);
    const count = terrain.features.length;
    const sculpt = () => {
        const mode = pick(["raise", "lower", "flatten", "smooth"]);
        return terrain.sculptAsync({ mode, center: { ...place(), y: 28 }, radius: between(10, 40), amount: 4 });
    };
    const update = () => feature.updateAsync(shapeOf(feature.kind));
    return pick(
        [
            ...[add, add, add, update, update, sculpt, sculpt, sculpt],
            () => feature.moveAsync(index(count)),
            () => feature.updateAsync({ isEnabled: !feature.options.isEnabled }),
            () => feature.removeAsync(),
            () => terrain.moveSculptingAsync(index(count + 1)),
            () => terrain.undoAsync(),
            () => terrain.undoAsync(),
            () => terrain.redoAsync(),
        ].filter((call) => feature || call === add),
    )();
}

/** A terrain with the same source and sculpting, which is given the features from the top down, and is then put in order. */
async function rebuildAsync(terrain, save) {
    const fresh = await reopenAsync({ ...save, terrain: { ...save.terrain, plugins: undefined } }, host.scene);
    const hidden = terrain.features.toReversed().map(({ options }) => fresh.addFeatureAsync({ ...options, isEnabled: false }));
    const features = (await Promise.all(hidden)).toReversed();
    for (const [index, feature] of features.entries()) await feature.moveAsync(index);
    await fresh.moveSculptingAsync(terrain.sculptingIndex);
    await Promise.all(
        features.map((feature, index) => feature.updateAsync({ isEnabled: terrain.features[index].options.isEnabled })),
    );
    return fresh;
}

const withoutIds = (save) => JSON.stringify(savedFeaturesOf(save), (name, value) => (name === "id" ? undefined : value));

const games = ["heightmap", "refined", "endless"].flatMap((name, index) =>
    Array.from({ length: GAMES }, (_, game) => [name, 1 + index + 3 * game] as const),
);

test.each(games)("random calls on %s ground (seed %i) leave what the final list alone gives", async (name, seed) => {
    const terrain = await createTerrainAsync(host.scene, SOURCES[name]());
    const errors: unknown[] = [];
    terrain.onErrorObservable.add((error) => errors.push(error));
    const untouched = await pictureOf(terrain);
    await Promise.all(Object.values(FEATURES).map((options) => terrain.addFeatureAsync(options)));
    const random = randomFrom(seed);
    // Calls that are not awaited can meet a list that has changed since they were chosen.
    const expected = /has been removed|index must be|in a circle/;
    for (let step = 0; step < STEPS; step++) {
        const calling = makeCall(terrain, random).catch((error) => expected.test(error.message) || errors.push(error));
        if (random.next() < 0.6) await calling;
    }
    const save = await terrain.serializeAsync();
    const picture = await pictureOf(terrain);
    expect(errors).toEqual([]);
    expect(picture).not.toEqual(untouched);

    const fresh = await rebuildAsync(terrain, save);
    expect(withoutIds(fresh.serialize())).toBe(withoutIds(save));
    expect(await pictureOf(fresh)).toEqual(picture);
    const reopened = await reopenAsync(save, host.scene);
    expect(await pictureOf(reopened)).toEqual(picture);
    expect(JSON.stringify(reopened.serialize().terrain)).toBe(JSON.stringify(save.terrain));

    // A reopened terrain knows what its features have read.
    const dab = { mode: "raise", center: { x: 0, y: 0, z: 0 }, radius: 90, amount: 3 };
    await Promise.all([terrain.sculptAsync(dab), reopened.sculptAsync(dab)]);
    expect(withoutIds(reopened.serialize())).toBe(withoutIds(terrain.serialize()));

    while (terrain.canUndo) await terrain.undoAsync();
    expect(terrain.features).toEqual([]);
    expect(await pictureOf(terrain)).toEqual(untouched);
    expect(errors).toEqual([]);
});
