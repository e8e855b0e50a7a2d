import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { LinesMesh } from "@babylonjs/core/Meshes/linesMesh.js";
import type { Extent } from "../core/box.js";
import { followLayers } from "../scene/layers.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "../terrain/plugin.js";
import { createHelperLines } from "../scene/helperLines.js";
import { settingRow, type InspectorRow } from "../terrain/inspectorRows.js";

/** The corners of a box, as bits, in an order that draws all its edges in one line. */
const BOX_PATH = [0, 1, 3, 2, 0, 4, 5, 1, 5, 7, 3, 7, 6, 2, 6, 4];

function outlineOf({ minX, minY, minZ, maxX, maxY, maxZ }: Extent): Vector3[] {
    return BOX_PATH.map((corner) => new Vector3(corner & 1 ? maxX : minX, corner & 2 ? maxY : minY, corner & 4 ? maxZ : minZ));
}

/** Debug views of a terrain. They last only as long as the Inspector is open. */
export class DebugAids implements TerrainPlugin {
    public showsBounds = false;
    private _bounds: LinesMesh | undefined;
    private _revision = -1;

    public constructor(private readonly _context: TerrainContext) {}

    public get rows(): InspectorRow[] {
        const { renderer } = this._context;
        return [
            settingRow(this, "showsBounds", { label: "Chunk bounds", default: false }),
            settingRow(renderer, "isLodFrozen", { label: "Freeze LOD", default: false }),
            settingRow(renderer, "isCullingFrozen", { label: "Freeze culling", default: false }),
        ];
    }

    public update(): void {
        const { revision, selection } = this._context.renderer.tree;
        const wantedRevision = this.showsBounds ? revision : -1;
        if (this._revision === wantedRevision) return;
        this._revision = wantedRevision;
        this._bounds?.dispose();
        const nodes = this.showsBounds ? selection.chosen.toArray().filter(({ chunk }) => chunk?.data.indices.length) : [];
        if (nodes.length === 0) return;
        this._bounds = createHelperLines(
            "chunk bounds",
            nodes.map(({ bounds }) => outlineOf(bounds)),
            Color3.Yellow(),
            false,
            this._context.node.getScene(),
        );
        this._bounds.parent = this._context.node;
        followLayers(this._bounds);
    }

    public dispose(): void {
        this._bounds?.dispose();
        this._context.renderer.isLodFrozen = false;
        this._context.renderer.isCullingFrozen = false;
    }
}

export const DebugAidsPlugin: PluginType<DebugAids> = { name: "terrain.debugAids", create: (context) => new DebugAids(context) };
