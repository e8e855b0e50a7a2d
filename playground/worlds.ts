import type { Scene } from "@babylonjs/core/scene.js";
import type { IGLTFLoaderData } from "@babylonjs/loaders/glTF/glTFFileLoader.js";
import {
    HeightmapSource,
    MeshSource,
    ProceduralSource,
    VoxelSource,
    type HeightmapOptions,
    type TerrainOptions,
} from "../src/index.js";

export interface World extends Pick<TerrainOptions, "source" | "soils" | "rules"> {
    /** Where the camera starts and what it looks at. Left out, it looks over the whole terrain. */
    view?: [number[], number[]];
    hasSea: boolean;
    /** The time of day at which it looks its best. */
    hour?: number;
    /** Metres at which haze hides most of the ground. Left out, it follows the size of the terrain. */
    visibility?: number;
    /** It has no trees and grass. */
    isBare?: boolean;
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
        hasSea: true,
    }),
    endless: (): World => ({
        source: new ProceduralSource({ width: Infinity }),
        view: [
            [150, 260, -700],
            [-450, 300, 750],
        ],
        hasSea: true,
    }),
    eroded: (): World => ({
        source: new ProceduralSource({ seed: 7, erosion: true }),
        view: [
            [700, 420, -1300],
            [0, 150, 400],
        ],
        hasSea: true,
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
            hasSea: false,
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
        hasSea: true,
        isBare: true,
        hour: 15.2,
        visibility: 3000,
    }),
};

/** How a dropped image or model is read. Elevation files say all this themselves. */
export interface ImageScale {
    width: number;
    modelWidth: number;
    maxHeight: number;
    encoding: "grey" | NonNullable<HeightmapOptions["encoding"]>;
}

/** Extensions that change only how a model looks. The soils take the place of its materials. */
const LOOKS = /^[A-Z]+_(materials|texture|lights)_/;
const COMPRESSIONS = /_(draco_mesh|meshopt)_compression$/;

interface ModelJson {
    extensionsRequired?: string[];
    materials?: { doubleSided?: boolean }[];
}

/** Leaves a model nothing but its shape, so that no image is decoded and no decoder is fetched for one. */
function keepShape({ json }: IGLTFLoaderData): void {
    const model = json as ModelJson;
    model.materials = model.materials?.map(({ doubleSided }) => ({ doubleSided }));
    model.extensionsRequired = model.extensionsRequired?.filter((name) => !LOOKS.test(name));
    const compression = model.extensionsRequired?.find((name) => COMPRESSIONS.test(name));
    if (!compression) return;
    throw new Error(
        `It is compressed with ${compression}, whose decoder this page would have to download. ` +
            "Export it without compression, or turn it into tiles with `npx babylon-terrain-system bake`.",
    );
}

/** A model is scaled to the width given, since many are made in units of their own. */
async function worldFromModelAsync(file: File, width: number, scene: Scene): Promise<World> {
    const [{ LoadAssetContainerAsync }] = await Promise.all([
        import("@babylonjs/core/Loading/sceneLoader.js"),
        import("@babylonjs/loaders/glTF/2.0/glTFLoader.js"),
        import("@babylonjs/loaders/glTF/2.0/Extensions/KHR_mesh_quantization.js"),
        import("@babylonjs/loaders/glTF/2.0/Extensions/EXT_mesh_gpu_instancing.js"),
    ]);
    const model = await LoadAssetContainerAsync(file, scene, { pluginOptions: { gltf: { onParsed: keepShape } } });
    const [root] = model.meshes;
    const { min, max } = root.getHierarchyBoundingVectors();
    root.scaling.scaleInPlace(width / Math.max(max.x - min.x, max.z - min.z));
    const placed = root.getHierarchyBoundingVectors();
    root.position.set(-(placed.min.x + placed.max.x) / 2, -placed.min.y, -(placed.min.z + placed.max.z) / 2);
    return { source: new MeshSource(root), hasSea: false, isBare: true, onLoaded: () => model.dispose() };
}

export function worldFromFile(
    file: File,
    { width, modelWidth, maxHeight, encoding }: ImageScale,
    scene: Scene,
): World | Promise<World> {
    if (/\.glb$/i.test(file.name)) return worldFromModelAsync(file, modelWidth, scene);
    const isElevationFile = /\.(tiff?|hgt|asc)$/i.test(file.name);
    const options = isElevationFile ? {} : { width, maxHeight, encoding: encoding === "grey" ? undefined : encoding };
    return { source: new HeightmapSource(file, options), hasSea: false };
}
