import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { MeshSource, ProceduralSource, VoxelSource, type TerrainOptions, type TerrainSystem } from "../src/index.js";

export interface World extends Pick<TerrainOptions, "source" | "soils" | "rules"> {
    /** A saved terrain, which takes the place of the source, soils and rules. */
    save?: object;
    /** Supplies the meshes that the save scatters. */
    scatterMesh?(): TransformNode;
    /** A sentence for the panel, which says how a dropped file was interpreted. */
    note?: string;
    /** Where the camera starts and what it looks at. Left out, it looks over the whole terrain. */
    view?: [number[], number[]];
    /** The save has a time of day of its own. */
    hasHour?: boolean;
    /** The time of day at which it looks its best. */
    hour?: number;
    /** It gets a sky and a sea, but no plants, rocks or balloons. */
    isBare?: boolean;
    /** Adds to the terrain before it is shown. */
    buildAsync?(terrain: TerrainSystem): Promise<void>;
    /** Frees what the terrain was made from. */
    onLoaded?(): void;
}

export const WORLDS = {
    island: (): World => ({
        source: new ProceduralSource(),
        view: [
            [620, 150, -1050],
            [-330, 230, 600],
        ],
    }),
    valley: (): World => ({
        source: new ProceduralSource(),
        view: [
            [-110, 165, -310],
            [90, 45, 100],
        ],
        hour: 15,
        note: "Press I, and select a road, a river or the village under the terrain to drag its points.",
        async buildAsync(terrain) {
            const [{ layValleyAsync }, { addBuildings }] = await Promise.all([
                import("./valley/features.js"),
                import("./valley/buildings.js"),
            ]);
            await layValleyAsync(terrain);
            addBuildings(terrain);
        },
    }),
    endless: (): World => ({
        source: new ProceduralSource({ width: Infinity }),
        view: [
            [150, 260, -700],
            [-450, 300, 750],
        ],
    }),
    eroded: (): World => ({
        source: new ProceduralSource({ seed: 7, erosion: true }),
        view: [
            [700, 420, -1300],
            [0, 150, 400],
        ],
    }),
    canyon: async (scene: Scene): Promise<World> => {
        const [{ createCanyonAsync }, { desertSoils }] = await Promise.all([
            import("./canyon/canyonMesh.js"),
            import("./canyon/desertSoils.js"),
        ]);
        const mesh = await createCanyonAsync(scene);
        return {
            source: new MeshSource(mesh),
            ...desertSoils(),
            view: [
                [4, 14, -165],
                [0, 36, 0],
            ],
            isBare: true,
            hour: 13.6,
            onLoaded: () => mesh.dispose(),
        };
    },
    voxels: (): World => ({
        source: new VoxelSource(),
        view: [
            [-18, 50, 5],
            [-170, 80, 400],
        ],
        isBare: true,
        hour: 15.2,
    }),
};
