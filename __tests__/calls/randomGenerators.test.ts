import { expect, test } from "@jest/globals";
import { TerrainSystem, VoxelSource } from "../../src/index.js";
import { PLAIN } from "../editing/support.js";
import { useNullScene } from "../support/nullScene.js";

const host = useNullScene();
const REASON = "Math.random would give each worker another world";

test("a generator that would differ from worker to worker is refused, whether it is random as it runs or as it loads", async () => {
    await expect(host.procedural({ width: 16, height: () => Math.random() }, PLAIN)).rejects.toThrow(REASON);
    const heightModule = "data:text/javascript,const level = Math.random(); export const height = () => level;";
    await expect(host.procedural({ width: 16, heightModule }, PLAIN)).rejects.toThrow(REASON);
    const source = new VoxelSource({ generate: () => Math.round(Math.random()), blocks: [{ soil: "sand" }], viewDistance: 16 });
    await expect(TerrainSystem.CreateAsync("blocks", { source, ...PLAIN }, host.scene)).rejects.toThrow(REASON);
    expect(Math.random()).toBeLessThan(1);
});
