// NullEngine draws no shadows, so each static shadow is made by hand, over a terrain's ground.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { TransientError } from "../../src/core/retries.js";
import { GroundShadowMap } from "../../src/shadows/groundShadowMap.js";
import { UniformRows } from "../../src/shadows/shadowUniforms.js";
import { StaticShadow } from "../../src/shadows/staticShadow.js";
import { at, PLAIN } from "../editing/support.js";
import { useWorkers } from "../faults/support.js";
import { pause, useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { contextOf } from "../support/context.js";

const host = useNullScene();
const workers = useWorkers();
const openAsync = () =>
    host.heightmap(
        grid(33, 33, () => 0),
        {},
        PLAIN,
    );

beforeEach(() => {
    const { setTimeout } = globalThis;
    jest.spyOn(globalThis, "setTimeout").mockImplementation(((call, wait) => setTimeout(call, wait / 10)) as any);
});
afterEach(() => void jest.restoreAllMocks());

async function updateUntil(shadow, isDone) {
    for (const end = Date.now() + 30_000; !isDone(); await pause(20)) {
        if (Date.now() > end) throw new Error(`Never came true: ${isDone}`);
        shadow.update(new Vector3(0.8, -0.6, 0), 0.01, undefined, Infinity);
    }
}

test("a sweep that fails is reported, and then done again with the edits that it was for", async () => {
    const terrain = await openAsync();
    const { ground, shading } = contextOf(terrain);
    const [reports, peaks]: any[] = [[], []];
    const shadow: any = new StaticShadow(ground.heights, Infinity, shading.space, host.scene, (error) =>
        reports.push(error.message),
    );
    shadow._texture.receive = ({ high }) => peaks.push(Math.round(high - 1));
    workers.doom(Infinity);
    await updateUntil(shadow, () => reports.length > 0);
    expect([reports[0], peaks]).toEqual([expect.stringMatching(/worker failed/), []]);
    workers.doom(0);
    await updateUntil(shadow, () => peaks.length > 0);

    // Here the sweep's own worker lives, and the old heights are kept.
    await terrain.sculptAsync({ mode: "raise", center: at(0, 0, 0), radius: 8, amount: 7 });
    jest.spyOn(ground.heights, "readHeightsAsync").mockRejectedValueOnce(new TransientError("No heights."));
    shadow.invalidate({ kind: "shape", boxes: [{ minX: -8, minY: 0, minZ: -8, maxX: 8, maxY: 7, maxZ: 8 }] });
    await updateUntil(shadow, () => peaks.length > 1);
    expect([reports.at(-1), peaks]).toEqual(["No heights.", [0, 7]]);
    shadow.dispose();
});

test("a mesh's casters are asked for again after a fault that may pass", async () => {
    const { renderer, shading } = contextOf(await openAsync());
    const loadCastersAsync = jest.fn<any>().mockRejectedValueOnce(new TransientError("No tile.")).mockResolvedValue([]);
    const reports: string[] = [];
    const casting = { from: "copy", loadAsync: loadCastersAsync };
    const shadow = new GroundShadowMap(casting, renderer, shading.space, shading.settings, (error) =>
        reports.push(error.message),
    );
    await updateUntil(shadow, () => loadCastersAsync.mock.calls.length === 2 && shadow.isSettled);
    expect(reports).toEqual(["No tile."]);
    shadow.dispose();
});

test("rows are sent once for a run of draws, and again after another terrain's, to another effect and in another pass", () => {
    const sent: string[] = [];
    const [near, far]: any[] = [1, 2].map((uniqueId) => ({
        uniqueId,
        setArray4: (_, [value]) => sent.push(`${value} to ${uniqueId}`),
    }));
    const [first, second] = [5, 6].map((value) => new UniformRows("rows", 1, host.scene, (rows) => rows.fill(value)));
    for (const [rows, effect] of [[first, near], [first, near], [second, near], [first, near], [first, far]]) rows.bind(effect); // prettier-ignore
    host.scene.incrementRenderId();
    first.bind(far);
    expect(sent).toEqual(["5 to 1", "6 to 1", "5 to 1", "5 to 2", "5 to 2"]);
});
