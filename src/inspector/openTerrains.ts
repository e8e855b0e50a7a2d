import type { Scene } from "@babylonjs/core/scene.js";
import type { InspectorGroup } from "../terrain/inspectorRows.js";
import type { TerrainContext } from "../terrain/plugin.js";
import { TerrainSystem } from "../terrain/terrainSystem.js";
import { InspectorPlugin } from "./terrainEntry.js";

/** The scene's loaded terrains, each with the Inspector's plugin. */
export class OpenTerrains {
    private readonly _terrains = new Set<TerrainSystem>();
    private _chosen: TerrainSystem | undefined;

    public constructor(
        private readonly _scene: Scene,
        private readonly _groups: readonly InspectorGroup[],
    ) {
        this.follow();
    }

    public get all(): TerrainSystem[] {
        return [...this._terrains].filter((terrain) => !terrain.isDisposed());
    }

    /** The terrain that the tools and undo work on: the one that was chosen last, or else the first. */
    public get current(): TerrainContext | undefined {
        const { all } = this;
        return this.contextOf(all.find((terrain) => terrain === this._chosen) ?? all[0]);
    }

    public choose(terrain: TerrainSystem): void {
        this._chosen = terrain;
    }

    public contextOf(terrain: TerrainSystem | undefined): TerrainContext | undefined {
        return terrain?.findPlugin(InspectorPlugin)?.context;
    }

    /** Takes in a terrain that may have loaded since the last `follow`. */
    public open(terrain: TerrainSystem): TerrainContext {
        this._terrains.add(terrain);
        return terrain.use(InspectorPlugin).context;
    }

    /** Catches up with the scene. */
    public follow(): void {
        const { transformNodes } = this._scene;
        const loaded = transformNodes.filter((node) => node instanceof TerrainSystem && node.isLoaded) as TerrainSystem[];
        for (const terrain of this._terrains) if (!loaded.includes(terrain)) terrain.removePlugin(InspectorPlugin);
        this._terrains.clear();
        for (const terrain of loaded) {
            this._terrains.add(terrain);
            terrain.use(InspectorPlugin).showGroups(this._groups);
        }
    }

    public dispose(): void {
        for (const terrain of this._terrains) terrain.removePlugin(InspectorPlugin);
    }
}
