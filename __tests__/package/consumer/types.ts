import type { Scene } from "@babylonjs/core/scene.js";
import { HeightmapSource, TerrainSystem } from "babylon-terrain-system";
import { ShowTerrainInspector } from "babylon-terrain-system/inspector";
import { ServeHeights } from "babylon-terrain-system/worker";
import { Flags } from "./flags.js";

export async function heightAsync(scene: Scene): Promise<number | undefined> {
    const terrain = await TerrainSystem.CreateAsync("terrain", { source: new HeightmapSource("alps.png"), pixelError: 3 }, scene);
    // @ts-expect-error Were the types not found, anything would pass.
    terrain.pixelError = "fine";
    await ShowTerrainInspector(scene).dispose();
    await terrain.addScatter({ mesh: terrain.groundMesh, density: 1 }).getObjectsAsync({ x: 0, z: 0 }, 1);
    // @ts-expect-error A source is no plain object.
    await TerrainSystem.CreateAsync("terrain", { source: {} }, scene);
    (await TerrainSystem.ParseAsync(terrain.serialize())).use(Flags).plant(1, 2);
    return terrain.getHeightAtCoordinates(0, 0);
}

ServeHeights((x, z) => x + z);
