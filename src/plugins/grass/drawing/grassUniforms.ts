import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { bindInternalTexture } from "../../../babylon/materials.js";
import { TILING_PERIOD } from "../../../material/soilTable.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { bindWorldOffset, type ShaderPart } from "../../effects/shaderPart.js";
import { readSnowLine } from "../../weather/precipitation.js";
import { windOf } from "../../weather/wind.js";
import { TILE_CELLS } from "../baking/tileLayout.js";
import type { GrassSettings } from "../settings.js";
import type { GrassTiles } from "../streaming/grassTiles.js";
import { bladesPerPatch } from "./bladeBatch.js";
import type { BladeMesh, BladeView } from "./bladeMesh.js";

/** The rows of the shader's array of uniforms. Lengths are world metres, and places are in the mesh's space. */
const ROWS = [
    // The camera, and the width of a pixel at a depth of one metre, or at any depth if the camera is orthographic.
    "eye",
    // The width and depth of a cell, and of one of the atlas's texels as a share of it.
    "cell",
    // Blades a patch, the height and the range.
    "size",
    // The shares of flowers and of dry blades, the terrain's `ambientOcclusion`, and its `pixelError`.
    "look",
    // A plane whose distance is the height in the world.
    "level",
    // The world height of the lowest snow, the height over which it deepens, and the sea's level.
    "limits",
    // The terrain's scale.
    "scale",
    // The x and z of the mesh's origin in the ground's tiling, 1 if the ground has a grain, and 1 if that darkens its hollows.
    "grain",
] as const;

type RowName = (typeof ROWS)[number];

export function grassRow(name: RowName): string {
    return `$terrainGrass[${ROWS.indexOf(name)}]`;
}

export const GRASS_INPUTS: ShaderPart = {
    name: "TERRAIN_GRASS_INPUTS",
    uniforms: { terrainGrass: ROWS.length },
    textures: ["terrainGrassTiles"],
    functions: "",
};

/** The ground's array of grains. A `ShaderPart` cannot declare an array, so the material's plugin does. */
export const GRAINS = "terrainGrassGrains";
const limits = [0, 0, 0];

/** Sets all that the grass's shader reads. */
export class GrassUniforms {
    private readonly _rows = new Array<number>(4 * ROWS.length).fill(0);
    /** What was bound last. */
    private _view: BladeView | undefined;
    private _renderId = -1;
    private _effect: Effect | undefined;

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _settings: GrassSettings,
        private readonly _tiles: GrassTiles,
    ) {}

    public bind(effect: Effect, mesh: BladeMesh): void {
        const { node, shading } = this._context;
        const scene = node.getScene();
        const soilTextures = shading.atlas._textures;
        const grains = soilTextures?.hasGrain ? soilTextures.grains : undefined;
        effect.setTexture("terrainGrassTiles", this._tiles.atlas.texture);
        if (grains) effect.setTexture(GRAINS, grains);
        else bindInternalTexture(effect, GRAINS, scene.getEngine().emptyTexture2DArray);

        // A pass's meshes all have the same values, and a shader keeps those that it was given.
        const isSamePass = mesh.view === this._view && scene.getRenderId() === this._renderId;
        if (isSamePass && effect === this._effect) return;
        if (!isSamePass) this._fillRows(mesh, grains !== undefined);
        this._view = mesh.view;
        this._renderId = scene.getRenderId();
        this._effect = effect;
        effect.setArray4("terrainGrass", this._rows);
        bindWorldOffset(effect, scene);
        windOf(this._context).bind(effect);
    }

    private _fillRows(mesh: BladeMesh, hasGrain: boolean): void {
        const { node, shading } = this._context;
        const { density, height, range, flowers, dryness } = this._settings;
        const { grid, atlas } = this._tiles;
        const { scale } = grid;
        const { eye, origin } = mesh.view;
        const scene = node.getScene();
        const lens = scene.getProjectionMatrix().m;
        const pixels = scene.getEngine().getRenderHeight() * (scene.activeCamera?.viewport.height ?? 1);
        const world = mesh.getWorldMatrix().m;
        const hasDarkHollows = shading.layout === "paged" && !shading.soils.hasColorMap;
        readSnowLine(this._context, limits);
        this._set("eye", eye.x, eye.y, eye.z, 2 / (Math.abs(lens[5]) * pixels));
        this._set(
            "cell",
            (grid.width * scale.x) / TILE_CELLS,
            (grid.depth * scale.z) / TILE_CELLS,
            1 / atlas.columns,
            1 / atlas.rows,
        );
        this._set("size", bladesPerPatch(grid, density), height, range, 0);
        this._set("look", flowers, dryness, shading.settings.ambientOcclusion, shading.settings.pixelError);
        this._set("level", world[1], world[5], world[9], world[13]);
        this._set("limits", limits[0], limits[1], limits[2], 0);
        this._set("scale", scale.x, scale.y, scale.z, 0);
        this._set(
            "grain",
            (origin.x * scale.x) % TILING_PERIOD,
            (origin.z * scale.z) % TILING_PERIOD,
            Number(hasGrain),
            Number(hasDarkHollows),
        );
    }

    private _set(name: RowName, x: number, y: number, z: number, w: number): void {
        const rows = this._rows;
        const row = ROWS.indexOf(name);
        rows[4 * row] = x;
        rows[4 * row + 1] = y;
        rows[4 * row + 2] = z;
        rows[4 * row + 3] = w;
    }
}
