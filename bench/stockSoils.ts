// Three soils and a mix map, as image URLs that both contenders load.
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { TerrainMaterial } from "@babylonjs/materials/terrain/terrainMaterial.js";
import { ease } from "../src/core/generation/arithmetic.js";
import { paintSoil } from "../src/core/soil/builtIn/paintSoil.js";
import type { Soil } from "../src/index.js";
import { urlOf } from "./imageUrl.js";
import type { BenchMap } from "./maps.js";

const TILE_SIZE = 4;
const MIX_SIZE = 1024;

export interface SoilImages {
    soils: (Soil & { albedo: string; normal: string })[];
    mixMap: string;
}

/** Grass, with rock on slopes and snow on top. */
export function createSoilImages({ heights, samples, width }: BenchMap): SoilImages {
    const soils = (["grass", "rock", "snow"] as const).map((name) => {
        const { albedoHeight, normalRoughness } = paintSoil(name, 512);
        return { name, albedo: urlOf(albedoHeight), normal: urlOf(normalRoughness), tileSize: TILE_SIZE };
    });
    const mix = new Uint8Array(MIX_SIZE ** 2 * 4).fill(255);
    const step = (samples - 1) / MIX_SIZE;
    for (let pixel = 0; pixel < MIX_SIZE ** 2; pixel++) {
        const at = Math.floor(Math.floor(pixel / MIX_SIZE) * step) * samples + Math.floor((pixel % MIX_SIZE) * step);
        const slope = Math.hypot(heights[at + 1] - heights[at], heights[at + samples] - heights[at]) / (width / (samples - 1));
        mix[4 * pixel + 1] = 255 * ease((slope - 0.6) / 0.3);
        mix[4 * pixel + 2] = 255 * ease((heights[at] - 300) / 40);
    }
    return { soils, mixMap: urlOf(mix) };
}

/** With default settings, unless `anisotropy` is given: then the soils have that, and the mix map none, as in ours. */
export function createStockMaterial(
    { soils, mixMap }: SoilImages,
    { width }: BenchMap,
    scene: Scene,
    anisotropy?: number,
): TerrainMaterial {
    const load = (url: string, repeats: number): Texture =>
        Object.assign(
            new Texture(url, scene),
            { uScale: repeats, vScale: repeats },
            anisotropy && { anisotropicFilteringLevel: anisotropy },
        );
    const material = new TerrainMaterial("stock", scene);
    material.mixTexture = load(mixMap, 1);
    if (anisotropy) material.mixTexture.anisotropicFilteringLevel = 1;
    [material.diffuseTexture1, material.diffuseTexture2, material.diffuseTexture3] = soils.map(({ albedo }) =>
        load(albedo, width / TILE_SIZE),
    );
    [material.bumpTexture1, material.bumpTexture2, material.bumpTexture3] = soils.map(({ normal }) =>
        load(normal, width / TILE_SIZE),
    );
    return material;
}
