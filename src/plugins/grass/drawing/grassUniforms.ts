import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { bindWorldOffset, type ShaderPart } from "../../effects/shaderPart.js";
import { WeatherPlugin } from "../../weather/weather.js";
import { windOf } from "../../weather/wind.js";
import { TILE_CELLS } from "../baking/tileLayout.js";
import type { GrassSettings } from "../settings.js";
import type { GrassTiles } from "../streaming/grassTiles.js";
import { bladesPerPatch } from "./bladeBatch.js";
import type { BladeMesh } from "./bladeMesh.js";

/** The rows of the shader's array of uniforms. Lengths are world metres, and places are in the mesh's space. */
const ROWS = [
    // The camera, and the width of a pixel at a depth of one metre, or at any depth if the camera is orthographic.
    "eye",
    // The width and depth of a cell, and of one of the atlas's texels as a share of it.
    "cell",
    // Blades a patch, the height, the range, and 1 for a perspective camera.
    "size",
    // The shares of flowers and of dry blades, the terrain's `ambientOcclusion`, and its `pixelError`.
    "look",
    // A plane whose distance is the height above the sea.
    "sea",
    // The terrain's scale, and the share of the grass that snow leaves.
    "scale",
] as const;

export function grassRow(name: (typeof ROWS)[number]): string {
    return `$terrainGrass[${ROWS.indexOf(name)}]`;
}

export const GRASS_INPUTS: ShaderPart = {
    name: "TERRAIN_GRASS_INPUTS",
    uniforms: { terrainGrass: ROWS.length },
    textures: ["terrainGrassTiles"],
    functions: "",
};

/** The height above the sea that is assumed where there is none. */
const FAR_ABOVE = 1e6;

/** Sets all that the grass's shader reads. */
export class GrassUniforms {
    private readonly _rows = new Array<number>(4 * ROWS.length).fill(0);

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _settings: GrassSettings,
        private readonly _tiles: GrassTiles,
    ) {}

    public bind(effect: Effect, mesh: BladeMesh): void {
        const { node, shading } = this._context;
        const { density, height, range, flowers, dryness } = this._settings;
        const { grid, atlas } = this._tiles;
        const { scale } = grid;
        const { eye } = mesh.view;
        const scene = node.getScene();
        const lens = scene.getProjectionMatrix().m;
        const pixels = scene.getEngine().getRenderHeight() * (scene.activeCamera?.viewport.height ?? 1);
        const world = mesh.getWorldMatrix().m;
        const seaLevel = (node as { water?: { seaLevel: number } }).water?.seaLevel ?? -FAR_ABOVE;
        this._set(0, eye.x, eye.y, eye.z, 2 / (Math.abs(lens[5]) * pixels));
        this._set(1, (grid.width * scale.x) / TILE_CELLS, (grid.depth * scale.z) / TILE_CELLS, 1 / atlas.columns, 1 / atlas.rows);
        this._set(2, bladesPerPatch(grid, density), height, range, Math.abs(lens[11]));
        this._set(3, flowers, dryness, shading.settings.ambientOcclusion, shading.settings.pixelError);
        this._set(4, world[1], world[5], world[9], world[13] - seaLevel);
        this._set(5, scale.x, scale.y, scale.z, 1 - this._context.use(WeatherPlugin).values.snow);
        effect.setArray4("terrainGrass", this._rows);
        effect.setTexture("terrainGrassTiles", atlas.texture);
        bindWorldOffset(effect, scene);
        windOf(this._context).bind(effect);
    }

    private _set(row: number, x: number, y: number, z: number, w: number): void {
        const rows = this._rows;
        rows[4 * row] = x;
        rows[4 * row + 1] = y;
        rows[4 * row + 2] = z;
        rows[4 * row + 3] = w;
    }
}
