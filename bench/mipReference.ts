// Compares the four mip methods with a hardware texture array, and with naive wrapping. The tests and the benchmark share this.
import type { Material } from "@babylonjs/core/Materials/material.js";
import { TextureBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/textureBlock.js";
import type { FragmentOutputBlock } from "@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js";
import type { InputBlock } from "@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { valueNoise } from "../src/core/generation/valueNoise.js";
import { buildAtlasTile } from "../src/core/soil/atlasTile.js";
import { packSoil } from "../src/core/soil/soilImages.js";
import { SoilAtlas, type AtlasMipBlock, type AtlasWrapBlock, type MipMethod } from "../src/index.js";
import { createAtlasGraph } from "../src/material/atlasGraph.js";
import { buildAsync, wire } from "../src/material/wiring.js";
import { urlOf } from "./imageUrl.js";
import { createArrayMaterial, createTextureArray } from "./textureArray.js";

export type Sampling = MipMethod | "naive" | "array";

/** Position and target: magnified round a corner of four repeats; from above at a slant; and grazing, out to beyond the last level. */
export const MIP_VIEWS: Record<string, [number[], number[]]> = {
    close: [
        [-0.2, 0.4, -0.3],
        [0, 0, 0],
    ],
    slanted: [
        [-1.3, 3, -2.1],
        [0, 0, 0],
    ],
    grazing: [
        [-30.3, 1, -40.1],
        [0, -4, 0],
    ],
};

const SIZE = 128;
const LEVELS = 5;
const TILES = 4;
const REPEATS = 100;
/** The tile under test, which has neighbours on both sides in the atlas. */
const SHOWN_TILE = 2;

/** The starter graph, set to one tile of an atlas. */
export async function createTileGraphAsync(atlas: SoilAtlas, tile: number, scene: Scene): Promise<NodeMaterial> {
    const graph = createAtlasGraph("tile", scene);
    await buildAsync(graph);
    (graph.getBlockByName("Atlas wrap") as AtlasWrapBlock).atlas = atlas;
    (graph.getBlockByName("Tile") as InputBlock).value = tile;
    (graph.getBlockByName("Repeats") as InputBlock).value = REPEATS;
    return graph;
}

/** Full contrast at every scale, with a channel for each, so that a wrong level or a misplaced texel shows. */
function paint(tile: number): Uint8Array {
    return new Uint8Array(4 * SIZE * SIZE).map((_, at) => {
        const patch = [1.5, 5, 17, 1][at & 3];
        return 128 + 127 * valueNoise(((at >> 2) % SIZE) / patch, Math.floor(at / 4 / SIZE) / patch, 4 * tile + (at & 3));
    });
}

/** Wrapped coordinates, straight into a stock texture block. */
async function createNaiveGraphAsync(atlas: SoilAtlas, scene: Scene): Promise<NodeMaterial> {
    const graph = await createTileGraphAsync(atlas, SHOWN_TILE, scene);
    const { rgb } = graph.getBlockByName("Fragment output") as FragmentOutputBlock;
    const { atlasUV } = graph.getBlockByName("Atlas wrap") as AtlasWrapBlock;
    rgb.connectedPoint!.disconnectFrom(rgb);
    wire(Object.assign(new TextureBlock("Texture", true), { texture: atlas.albedoTexture }), { uv: atlasUV }).rgb.connectTo(rgb);
    await buildAsync(graph);
    return graph;
}

/** Adds an unlit plane of 100 × 100 repeats, each 2 m across. Returns it, with a material for each way of sampling. */
export async function createMipRigAsync(
    scene: Scene,
): Promise<{ plane: Mesh; atlas: SoilAtlas; materials: Record<Sampling, Material> }> {
    const images = Array.from({ length: TILES }, (_, tile) => paint(tile));
    const soils = images.map((pixels, tile) => ({ name: `tile ${tile}`, albedo: urlOf(pixels) }));
    const atlas = await SoilAtlas.CreateAsync(soils, scene, { soilTextureSize: SIZE, soilMipLevels: LEVELS, anisotropy: 1 });
    const chains = images.map((data) => {
        const texels = packSoil({ albedo: { data, columns: SIZE, rows: SIZE }, roughness: 1, invertNormalY: false }, SIZE);
        return buildAtlasTile(texels, { ...atlas.layout!, gutterX: 0, gutterY: 0 }, false).albedoHeight;
    });

    const byMethod = async (method: MipMethod): Promise<NodeMaterial> => {
        const graph = await createTileGraphAsync(atlas, SHOWN_TILE, scene);
        (graph.getBlockByName("Atlas mip") as AtlasMipBlock).method = method;
        return graph;
    };
    const materials = {
        branch: await byMethod("branch"),
        gradient: await byMethod("gradient"),
        computed: await byMethod("computed"),
        lookup: await byMethod("lookup"),
        naive: await createNaiveGraphAsync(atlas, scene),
        array: createArrayMaterial(createTextureArray(chains, scene), SHOWN_TILE, REPEATS, scene),
    };
    return { plane: CreateGround("plane", { width: 200, height: 200, subdivisions: 4 }, scene), atlas, materials };
}

/** Mean and largest difference, in steps of 255, of a pixel's most different colour channel. */
export function differenceOf(first: ArrayLike<number>, second: ArrayLike<number>): { mean: number; worst: number } {
    let sum = 0;
    let worst = 0;
    for (let at = 0; at < first.length; at += 4) {
        let difference = 0;
        for (let channel = at; channel < at + 3; channel++)
            difference = Math.max(difference, Math.abs(first[channel] - second[channel]));
        sum += difference;
        worst = Math.max(worst, difference);
    }
    return { mean: (4 * sum) / first.length, worst };
}
