import { expect, jest, test } from "@jest/globals";
import { useNullScene } from "../support/nullScene.js";
import { grid, rough } from "../support/terrains.js";

const host = useNullScene();

test("first ground is drawn with the shader that was compiled while it loaded", async () => {
    host.look([0, 900, -900], [0, 0, 0]);
    const createEffect = jest.spyOn(host.engine, "createEffect");
    const terrain = await host.heightmap(grid(33, 9, rough), { width: 300 });
    host.scene.render();
    expect(terrain.stats.triangles).toBeGreaterThan(0);
    expect(new Set(createEffect.mock.results.map(({ value }) => value)).size).toBe(1);
});
