import { expect, test } from "@jest/globals";
import { TerrainSystem } from "../../src/index.js";
import { useNullScene } from "../support/nullScene.js";

const host = useNullScene();

test("an area can be added, undone and saved", async () => {
    const terrain = await host.heightmap({ heights: new Float32Array(65 * 65), columns: 65, rows: 65 }, { width: 128 });
    const points = [
        { x: 0, z: 0 },
        { x: 20, z: 0 },
        { x: 0, z: 20 },
    ];
    const area = await terrain.addFeatureAsync({ kind: "area", name: "yard", points });
    await area.updateAsync({ edge: 3 });
    await terrain.undoAsync();
    await terrain.redoAsync();
    const copy = await TerrainSystem.ParseAsync(terrain.serialize(), host.scene);
    expect(copy.features.map(({ options }) => options)).toEqual([
        { kind: "area", name: "yard", points, edge: 3, isEnabled: true },
    ]);
});
