import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Box } from "../../../core/box.js";
import type { Point } from "../../../core/point.js";
import { Frustum } from "../../../core/tree/frustum.js";
import { fitFrustum } from "../../../rendering/cameraViews.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { groundCover } from "../../canopy/groundCover.js";
import { PATCH_CELLS, PATCHES_ACROSS } from "../baking/tileLayout.js";
import type { GrassSettings } from "../settings.js";
import type { GrassTiles } from "../streaming/grassTiles.js";
import type { Tile } from "../streaming/tile.js";
import { TileAtlas } from "../streaming/tileAtlas.js";
import type { TileGrid } from "../streaming/tileGrid.js";
import { createBlades, createSheet } from "./bladeGeometry.js";
import { BLADE_LEVELS, PATCH_PERIOD, SHADE_RANGE, shareAt, TALLEST } from "./bladeLevels.js";
import { BladeMesh, INSTANCE_SIZE, type BladeView } from "./bladeMesh.js";
import type { GrassMaterials } from "./grassMaterial.js";
import { PaddedView } from "./paddedView.js";

const patchBox = new Box();
const record = new Float32Array(INSTANCE_SIZE);
const boundsMin = new Vector3();
const boundsMax = new Vector3();

export function bladesPerPatch({ width, depth, scale }: TileGrid, density: number): number {
    return (density * width * scale.x * depth * scale.z) / PATCHES_ACROSS ** 2;
}

/** The grass that one camera or mirror sees. Each needs its own buffers, since WebGPU draws a frame with their final content. */
export class BladeBatch implements BladeView {
    /** One for each level of blades, and then `_shade`. */
    public readonly meshes: BladeMesh[];
    public readonly origin = new Vector3();
    public readonly eye = new Vector3();
    public readonly worldToClip = new Matrix();
    private readonly _shade: BladeMesh;
    /** The camera in the terrain's own space. */
    private readonly _camera: Point = { x: 0.5, y: 0.5, z: 0.5 };
    private readonly _frustum = new Frustum();
    /** What the instances were last listed for. */
    private readonly _view = new PaddedView();
    private readonly _listed = { tiles: -1, space: -1, density: 0.5, range: 0.5, height: 0.5 };

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _settings: GrassSettings,
        private readonly _tiles: GrassTiles,
    ) {
        const { node } = _context;
        this.meshes = BLADE_LEVELS.map((level) => new BladeMesh(node, createBlades(level), level.blades, this));
        for (const mesh of this.meshes) {
            mesh.receiveShadows = true;
            groundCover.add(mesh);
        }
        this._shade = new BladeMesh(node, createSheet(), 1, this);
        // It is part of the ground, so it is blended before anything else is.
        this._shade.alphaIndex = -Number.MAX_VALUE;
        this.meshes.push(this._shade);
    }

    public get blades(): number {
        return this.meshes.reduce((sum, mesh) => sum + mesh.count * mesh.bladesPerInstance, 0) - this._shade.count;
    }

    public setMaterials({ blades, shade }: GrassMaterials): void {
        for (const mesh of this.meshes) mesh.material = mesh === this._shade ? shade : blades;
    }

    public hide(): void {
        for (let index = 0; index < this.meshes.length; index++) this.meshes[index].isVisible = false;
    }

    /** Shows the patches in view, and adds their meshes to a pass's own list if it has one. `eye` is in the world. */
    public show(worldToClip: Matrix, eye: Vector3, list?: AbstractMesh[]): void {
        const { node, shading } = this._context;
        const { scale } = this._tiles.grid;
        const { origin, _camera: camera } = this;
        fitFrustum(this._frustum, this.worldToClip.copyFrom(worldToClip), shading.space, node.getScene());
        shading.space.pointToLocal(eye, camera);
        if (!this._isCurrent()) this._list();
        this.eye.set((camera.x - origin.x) * scale.x, (camera.y - origin.y) * scale.y, (camera.z - origin.z) * scale.z);
        for (let index = 0; index < this.meshes.length; index++) {
            const mesh = this.meshes[index];
            mesh.isVisible = mesh.count > 0;
            if (mesh.isVisible) list?.push(mesh);
        }
    }

    public dispose(): void {
        for (const mesh of this.meshes) mesh.dispose();
    }

    private _isCurrent(): boolean {
        const listed = this._listed;
        const { density, range, height } = this._settings;
        if (listed.density !== density || listed.range !== range || listed.height !== height) return false;
        if (listed.tiles !== this._tiles.revision || listed.space !== this._context.shading.space.revision) return false;
        return this._view.holds(this._frustum, this._camera);
    }

    private _list(): void {
        const { shading } = this._context;
        const { tiles, revision, grid } = this._tiles;
        const { meshes, _listed: listed } = this;
        this._view.copyFrom(this._frustum, this._camera, grid.scale);
        this._placeMeshes();
        listed.tiles = revision;
        listed.space = shading.space.revision;
        listed.density = this._settings.density;
        listed.range = this._settings.range;
        listed.height = this._settings.height;
        for (let index = 0; index < meshes.length; index++) meshes[index].count = 0;
        for (let index = 0; index < tiles.length; index++) if (tiles[index].baked) this._addTile(tiles[index]);
        for (let index = 0; index < meshes.length; index++) meshes[index].upload();
    }

    /** The origin is the corner of the camera's tile, which keeps positions precise anywhere. */
    private _placeMeshes(): void {
        const { grid } = this._tiles;
        const { scale } = grid;
        const { origin, _camera: camera, _listed: listed } = this;
        const { range } = this._settings;
        const x = grid.originX + grid.columnAt(camera.x) * grid.width;
        const y = Math.round(camera.y / grid.width) * grid.width;
        const z = grid.originZ + grid.rowAt(camera.z) * grid.depth;
        const isPlaced = listed.space === this._context.shading.space.revision && listed.range === range;
        if (isPlaced && origin.equalsToFloats(x, y, z)) return;
        origin.set(x, y, z);
        boundsMin.setAll(-range);
        boundsMax.setAll(range);
        for (const mesh of this.meshes) {
            mesh.position.copyFrom(origin);
            mesh.scaling.set(1 / scale.x, 1 / scale.y, 1 / scale.z);
            mesh.freezeWorldMatrix();
            mesh.getBoundingInfo().reConstruct(boundsMin, boundsMax, mesh.getWorldMatrix());
        }
    }

    private _addTile(tile: Tile): void {
        if (this._view.distanceTo(tile.box) >= this._settings.range) return;
        const reach = TALLEST * this._settings.height;
        if (!this._view.sees(tile.box, reach)) return;
        const { area } = tile;
        const { patchHeights } = tile.baked!;
        for (let patch = 0; patch < PATCHES_ACROSS ** 2; patch++) {
            if (patchHeights[2 * patch] === Infinity) continue;
            const column = patch % PATCHES_ACROSS;
            const row = (patch - column) / PATCHES_ACROSS;
            patchBox.minX = area.x + (column * area.width) / PATCHES_ACROSS;
            patchBox.maxX = patchBox.minX + area.width / PATCHES_ACROSS;
            patchBox.minY = patchHeights[2 * patch];
            patchBox.maxY = patchHeights[2 * patch + 1];
            patchBox.minZ = area.z + (row * area.depth) / PATCHES_ACROSS;
            patchBox.maxZ = patchBox.minZ + area.depth / PATCHES_ACROSS;
            if (this._view.sees(patchBox, reach)) this._addPatch(tile, column, row, patchBox);
        }
    }

    /** A patch is given the blades that its nearest point needs. The shader thins them by each one's own distance. */
    private _addPatch(tile: Tile, column: number, row: number, box: Box): void {
        const { density, range } = this._settings;
        const distance = this._view.distanceTo(box);
        if (distance >= range) return;
        const { grid } = this._tiles;
        const { scale } = grid;
        const { origin, meshes } = this;
        record[0] = (box.minX - origin.x) * scale.x;
        record[1] = (box.minZ - origin.z) * scale.z;
        record[2] = (tile.baked!.baseHeight - origin.y) * scale.y;
        record[3] = tile.baked!.heightStep * scale.y;
        record[4] = TileAtlas.LeftOf(tile.slot) + 1 + column * PATCH_CELLS;
        record[5] = TileAtlas.TopOf(tile.slot) + 1 + row * PATCH_CELLS;
        record[6] = (tile.column * PATCHES_ACROSS + column) & (PATCH_PERIOD - 1);
        record[7] = (tile.row * PATCHES_ACROSS + row) & (PATCH_PERIOD - 1);
        record[9] = tile.growth;
        const blades = bladesPerPatch(grid, density) * shareAt(distance);
        let level = 0;
        while (distance >= BLADE_LEVELS[level].straightens[1]) level++;
        meshes[level].addPatch(record, blades);
        if (distance < SHADE_RANGE * range) this._shade.addPatch(record, 1);
    }
}
