import { expect, test } from "@jest/globals";
import { useWorkers } from "../faults/support.js";
import { SKY_BATCHES } from "../../src/core/mesh/hierarchy/skyViews.js";
import { build, sheet } from "./hierarchySupport.js";

const workers = useWorkers();

test("the sky comes out the same if a worker dies in its last job", async () => {
    // One leaf needs no parents, so the only other jobs are the preparation and the views.
    const skyOf = async () => {
        const { leaves } = await build([sheet(10, (u, v) => [10 * u, Math.sin(9 * u + 4 * v), 10 * v])], { occlusion: true });
        expect(leaves).toHaveLength(1);
        return leaves[0].sky;
    };
    const expected = await skyOf();
    workers.doom(1, 1 + SKY_BATCHES);
    expect(await skyOf()).toEqual(expected);
    expect([workers.killed, new Set(expected).size > 20]).toEqual([1, true]);
});
