import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { AXES, checkRules } from "../../src/core/soil/rules.js";
import { RuleTable } from "../../src/core/soil/ruleTable.js";
import { ALL_READERS } from "../../src/core/soil/layerReaders.js";
import { PointMixer } from "../../src/core/soil/pointMixer.js";
import { addWeights } from "../../src/core/soil/soilMixer.js";
import { SoilAtlas } from "../../src/index.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";

const NAMES = ["a", "b", "c", "d"];
const SOILS = NAMES.map((name) => ({ name, albedo: Color3.Gray() }));
const host = useNullScene();

const between = (min, max) => fc.integer({ min: 0, max: 1000 }).map((step) => min + (step / 1000) * (max - min));
const rangeIn = (min, max) =>
    fc
        .tuple(fc.oneof(between(min, max), fc.constantFrom(min, -Infinity)), fc.oneof(between(min, max), fc.constant(Infinity)))
        .map((ends) => ends.sort((a, b) => a - b));
const anyRules = (more) =>
    fc.array(
        fc.record(
            {
                soil: fc.constantFrom(...NAMES),
                slope: rangeIn(0, 90),
                height: rangeIn(-100, 500),
                curvature: rangeIn(-0.1, 0.1),
                flow: rangeIn(0, 1),
                sediment: rangeIn(0, 1),
                blend: fc.record({ slope: between(0.1, 20), height: between(0.1, 200) }),
                strength: between(0, 1),
                ...more,
            },
            { requiredKeys: ["soil"] },
        ),
        { maxLength: 8 },
    );
const anySites = fc.array(fc.tuple(between(0, 90), between(-400, 900), between(-0.1, 0.1), between(0, 1), between(0, 1)), {
    minLength: 30,
    maxLength: 30,
});

function weightsOf(mixer, site) {
    mixer.block.moveTo(site[1] * 7, site[0] * 31, 1);
    site.forEach((value, axis) => {
        mixer.block.site[axis].values[0] = value;
        mixer.block.site[axis].measure(1);
    });
    mixer.mix();
    const weights = new Float64Array(NAMES.length);
    addWeights(mixer, 0, weights);
    return [...weights];
}
const mixerFor = (rules) => new PointMixer({ looks: SOILS, maps: [], rules: checkRules(rules, NAMES) }, ALL_READERS);
const gap = (first, second) => Math.max(...first.map((value, at) => Math.abs(value - second[at])));

/** Paints every rule in turn over the first soil. */
function referenceWeights(rules, site) {
    const blends = { slope: 1, height: 0.5, curvature: 0.005, flow: 0.02, sediment: 0.02 };
    return rules.reduce(
        (weights, rule) => {
            let cover = rule.strength ?? 1;
            site.forEach((value, axis) => {
                const [from, to] = rule[AXES[axis]] ?? [-Infinity, Infinity];
                const outside = Math.min(
                    Math.max(from - value, value - to, 0) / (rule.blend?.[AXES[axis]] ?? blends[AXES[axis]]),
                    1,
                );
                cover *= 1 - outside * outside * (3 - 2 * outside);
            });
            return weights.map((weight, soil) => weight * (1 - cover) + (NAMES[soil] === rule.soil ? cover : 0));
        },
        [1, 0, 0, 0],
    );
}

test("the mixer gives the weights of a plain reference", () => {
    fc.assert(
        fc.property(anyRules({}), anySites, (rules, sites) => {
            const mixer = mixerFor(rules);
            return sites.every((site) => gap(weightsOf(mixer, site), referenceWeights(rules, site)) < 1e-9);
        }),
    );
});

test("the table drops no rule that could show, however ragged, and does drop those that cannot", () => {
    fc.assert(
        fc.property(anyRules({ ragged: between(0, 3), noise: rangeIn(0, 1) }), anySites, (rules, sites) => {
            const [mixer, unfiltered] = [mixerFor(rules), mixerFor(rules)];
            Object.assign(unfiltered, { _table: { rulesAt: () => [...unfiltered.plan.rules.keys()].toReversed() } });
            return sites.every((site) => gap(weightsOf(mixer, site), weightsOf(unfiltered, site)) < 1e-9);
        }),
    );
    const table = new RuleTable(
        checkRules([{ soil: "b" }, { soil: "c", slope: [40, 90] }, { soil: "d", height: [100, 200] }], NAMES),
    );
    expect(
        [
            [10, 0],
            [60, 0],
            [60, 150],
        ].map(([slope, height]) => table.rulesAt(slope, height)),
    ).toEqual([[0], [1], [2]]);
});

test.each([
    [{ slope: [35, 90] }, (step) => [90, step, 0, 0, 0]],
    [{ flow: [0, 0.3] }, (step) => [0, step, 0, 0, 0]],
    [{ sediment: [0.5, 1] }, (step) => [0, step, 0, 0, 1]],
    [{ height: [-Number.MAX_VALUE, -10] }, (step) => [0, -20 - step, 0, 0, 0]],
])("the ragged range %j has no border at its open end", (range, siteAt) => {
    const mixer = mixerFor([{ soil: "b", ...range, ragged: 3 }]);
    for (let step = 0; step < 100; step++) expect(weightsOf(mixer, siteAt(step))).toEqual([0, 1, 0, 0]);
});

test.each([
    [{ splat: "mix.png" }, /splat must be \{ maps \}/],
    [{ splat: { maps: [] } }, /splat must be \{ maps \}/],
    [{ splat: { maps: "mix.png", soils: "sand" } }, /splat.soils must be an array/],
])("the soil options %j are refused", async (options, message) => {
    await expect(
        host.heightmap(
            grid(3, 3, () => 0),
            {},
            options,
        ),
    ).rejects.toThrow(message);
});

test("an atlas copies its colours, takes null for no image, and needs a scene", async () => {
    const albedo = Color3.Gray();
    const atlas = await SoilAtlas.CreateAsync([{ name: "a", albedo, normal: null }], host.scene);
    albedo.r = 1;
    expect(atlas.soils[0].albedo).toEqual(Color3.Gray());
    await expect(SoilAtlas.CreateAsync(SOILS, undefined)).rejects.toThrow(/needs a scene/);
});

test.each([
    [{ soil: "lava" }, /unknown soil "lava"/],
    [{ soil: "a", slope: [50, 10] }, /slope must be \[from, to\]/],
    [{ soil: "a", hieght: [0, 1] }, /unknown option "hieght".*"height"/],
    [{ soil: "a", height: [0, 1], blend: 5 }, /blend must give a width/],
    [{ soil: "a", height: [0, 1], blend: { hieght: 5 } }, /blend has the unknown option "hieght".*"height"/],
    [{ soil: "a", strength: 2 }, /strength must be/],
])("the rule %j is refused, and the old rules stay", async (rule, message) => {
    const terrain = await host.heightmap(
        grid(3, 3, () => 0),
        {},
        { soils: SOILS, rules: [{ soil: "b" }] },
    );
    expect(() => (terrain.rules = [{ soil: "c" }, rule])).toThrow(message);
    expect(terrain.getSoilAtCoordinates(0, 0)).toBe("b");
});

test("flow and sediment come from erosion, and lie lower than the ground round them", async () => {
    const height = (x, z) => 30 * Math.sin(x / 40) * Math.cos(z / 50) + 0.2 * x;
    const terrain = await host.procedural({ height, width: 256, cellSize: 2, erosion: true }, { soils: SOILS });
    const places = Array.from({ length: 1600 }, (_, at) => [(at % 40) * 6 - 120, Math.floor(at / 40) * 6 - 120]);
    const meanHeight = (some) => some.reduce((sum, place) => sum + terrain.getHeightAtCoordinates(...place), 0) / some.length;
    for (const condition of ["flow", "sediment"]) {
        terrain.rules = [{ soil: "b", [condition]: [0.4, 1] }];
        const laid = places.filter((place) => terrain.getSoilAtCoordinates(...place) === "b");
        expect([condition, laid.length > 10, meanHeight(laid) < meanHeight(places)]).toEqual([condition, true, true]);
    }
});

test("a soil is named right up to a hole and to the edge of exact ground", async () => {
    const options = { soils: SOILS, rules: [{ soil: "b", slope: [20, 90] }] };
    const holed = await host.heightmap(
        grid(33, 33, (u, v) => (u > 16 && v > 16 ? NaN : u)),
        {},
        options,
    );
    const endless = await host.procedural({ height: (x) => x, width: Infinity }, options);
    await endless.addFocus(endless.position, 10).whenReadyAsync();
    for (const terrain of [holed, endless]) {
        const answers = Array.from({ length: 800 }, (_, step) =>
            [
                terrain.getHeightAtCoordinates(step / 2 - 10, -5) !== undefined,
                terrain.getSoilAtCoordinates(step / 2 - 10, -5),
            ].join(),
        );
        expect(answers).toEqual(expect.arrayContaining(["true,b", "false,"]));
        const wrong = answers.flatMap((answer, step) => (answer === "true,b" || answer === "false," ? [] : [step / 2 - 10]));
        expect({ isHoled: terrain === holed, wrong }).toEqual({ isHoled: terrain === holed, wrong: [] });
    }
});
