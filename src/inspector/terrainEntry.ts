import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Node } from "@babylonjs/core/node.js";
import type { InspectorGroup, InspectorRow } from "../terrain/inspectorRows.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "../terrain/plugin.js";
import type { TerrainSystem } from "../terrain/terrainSystem.js";
import { DebugAidsPlugin } from "./debugAids.js";

/** A node that shows a part of a terrain, such as a soil or a scatter layer, in the Scene Explorer. */
export class PartNode extends Node {
    public constructor(
        name: string,
        parent: Node,
        public readonly terrain: TerrainSystem,
        /** A node that only groups others has no rows. */
        public readonly rows?: (signal: AbortSignal) => InspectorRow[],
    ) {
        super(name, parent.getScene());
        this.parent = parent;
        this.doNotSerialize = true;
    }
}

/** What the Inspector adds to one terrain, for as long as it is open. */
export class TerrainEntry implements TerrainPlugin {
    private readonly _shown = new Map<InspectorGroup, { items: readonly unknown[]; node?: PartNode }>();

    public constructor(public readonly context: TerrainContext) {}

    /** Brings the terrain's nodes in the Scene Explorer up to date. */
    public showGroups(groups: readonly InspectorGroup[]): void {
        const terrain = this.context.node;
        for (const group of groups) {
            const items = group.items(this.context);
            const shown = this._shown.get(group);
            if (items === shown?.items) continue;
            shown?.node?.dispose();
            const node = items.length > 0 ? new PartNode(group.title, terrain, terrain) : undefined;
            for (const item of items)
                new PartNode(group.nameOf(item), node!, terrain, (signal) => group.rows(item, this.context, signal));
            this._shown.set(group, { items, node });
            // The Explorer refreshes only when a mesh or transform node is added or removed, so trigger that.
            new TransformNode("", terrain.getScene()).dispose();
        }
    }

    public dispose(): void {
        this.context.node.removePlugin(DebugAidsPlugin);
        for (const { node } of this._shown.values()) node?.dispose();
    }
}

export const InspectorPlugin: PluginType<TerrainEntry> = {
    name: "terrain.inspector",
    create: (context) => new TerrainEntry(context),
};
