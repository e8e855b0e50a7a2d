import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { expect, test } from "@jest/globals";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { flushDisposals, useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { contextOf } from "../support/context.js";

const host = useNullScene();
setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

test("the ground of a disposed terrain is collected, though its workers had jobs", async () => {
    const visitAsync = async () => {
        const soils = [{ name: "grey", albedo: Color3.Gray() }];
        const terrain = await host.heightmap(
            grid(513, 513, (u, v) => Math.sin(u * v)),
            {},
            { soils, soilTextureSize: 32 },
        );
        host.look([0, 2, 0], [0, 2, 10]);
        host.scene.render();
        expect(terrain.stats.pending).toBeGreaterThan(0);
        const ground = new WeakRef(contextOf(terrain).ground);
        terrain.dispose();
        return ground;
    };
    const ground = await visitAsync();
    for (let round = 0; round < 50 && ground.deref(); round++) {
        host.scene.render();
        await flushDisposals(host.engine);
        collect();
    }
    expect(ground.deref() === undefined).toBe(true);
});
