import type { Material } from "@babylonjs/core/Materials/material.js";
import { isReadyToDraw } from "../../../babylon/compilation.js";
import type { Point } from "../../../core/point.js";
import { keyOfTile, tileOfKey } from "../../../core/tileKeys.js";
import type { GroundBox } from "../../../terrain/groundChangeNotifier.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { createInlandMesh, type WaterMesh } from "./waterMesh.js";
import { meshTile } from "./meshTile.js";
import { boundsOfTile, sampleTile, TILE_CELLS, type SurfaceGrid } from "./surfaceGrid.js";
import type { WaterBodies } from "../waterBodies.js";

/** Keeps one mesh for each tile that has inland water. Only the tiles under a changed body are made again. */
export class InlandMeshes {
    public readonly meshes = new Map<number, WaterMesh>();
    private readonly _staleKeys = new Set<number>();
    private _views: readonly Readonly<Point>[] = [];

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _bodies: WaterBodies,
        private readonly _grid: SurfaceGrid,
        private readonly _material: Material,
    ) {
        for (const { bounds } of _bodies.all) this.invalidate(bounds);
    }

    public get pending(): number {
        return this._staleKeys.size;
    }

    public invalidate({ minX, minZ, maxX, maxZ }: Readonly<GroundBox>): void {
        const { originX, originZ, stepX, stepZ } = this._grid;
        // A vertex on a tile's border belongs to the tile before it too.
        const tileAt = (cells: number): number => Math.floor(cells / TILE_CELLS);
        for (let tileZ = tileAt((minZ - originZ) / stepZ - 1); tileZ <= tileAt((maxZ - originZ) / stepZ); tileZ++) {
            for (let tileX = tileAt((minX - originX) / stepX - 1); tileX <= tileAt((maxX - originX) / stepX); tileX++)
                this._staleKeys.add(keyOfTile(tileX, tileZ));
        }
    }

    /** Makes at least one tile, and more until the deadline. The nearest come first. */
    public update(views: readonly Readonly<Point>[], deadline: number): void {
        this._views = views;
        if (this._staleKeys.size === 0) return;
        const tiles = Array.from(this._staleKeys, (key) => {
            const distance = this._distanceTo(boundsOfTile(this._grid, ...tileOfKey(key)));
            return { key, distance };
        });
        for (const { key } of tiles.sort((first, second) => first.distance - second.distance)) {
            this._remake(key);
            if (performance.now() > deadline) return;
        }
    }

    public dispose(): void {
        for (const mesh of this.meshes.values()) mesh.dispose();
    }

    private _remake(key: number): void {
        const { node, ground } = this._context;
        const [tileX, tileZ] = tileOfKey(key);
        const geometry = meshTile(sampleTile(this._bodies, this._grid, tileX, tileZ), this._grid, tileX, tileZ);
        const old = this.meshes.get(key);
        this._staleKeys.delete(key);
        this.meshes.delete(key);
        if (geometry.indices.length > 0) {
            const mesh = createInlandMesh(geometry, this._material, node);
            const bounds = boundsOfTile(this._grid, tileX, tileZ);
            // No water is drawn beyond where the ground ends.
            mesh.isWanted = () => this._distanceTo(bounds) <= ground.chunks.viewDistance;
            this.meshes.set(key, mesh);
            // The new mesh takes hold of the shader before the old one lets it go, so that it is not compiled again.
            if (old) isReadyToDraw(mesh);
        }
        old?.dispose();
    }

    /** From the nearest camera, seen from above. */
    private _distanceTo({ minX, minZ, maxX, maxZ }: GroundBox): number {
        let least = this._views.length > 0 ? Infinity : 0;
        for (const { x, z } of this._views)
            least = Math.min(least, Math.hypot(Math.max(minX - x, x - maxX, 0), Math.max(minZ - z, z - maxZ, 0)));
        return least;
    }
}
