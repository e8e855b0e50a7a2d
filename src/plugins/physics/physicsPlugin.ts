import type { GroundChange } from "../../core/groundChange.js";
import { checkOptionNames } from "../../core/optionNames.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "../../terrain/plugin.js";
import { PHYSICS_SETTINGS, type PhysicsSettings } from "./settings.js";
import { TerrainPhysics } from "./terrainPhysics.js";

/** Holds a terrain's colliders, which the user may dispose and then enable again. */
class PhysicsHolder implements TerrainPlugin {
    public physics: TerrainPhysics | undefined;

    public constructor(private readonly _context: TerrainContext) {}

    public enable(settings: Partial<PhysicsSettings>): TerrainPhysics {
        checkOptionNames("enablePhysics", settings, Object.keys(PHYSICS_SETTINGS));
        if (this.physics?.isActive) return Object.assign(this.physics, settings);
        this.physics?.dispose();
        const { ground, shading, foci, node } = this._context;
        this.physics = new TerrainPhysics(ground, shading.space, foci, node.getScene(), settings);
        return this.physics;
    }

    public beforeChange(change: GroundChange): void {
        this.physics?.beforeChange(change);
    }

    public afterChange(change: GroundChange): void {
        this.physics?.afterChange(change);
    }

    public dispose(): void {
        this.physics?.dispose();
    }
}

export const PhysicsPlugin: PluginType<PhysicsHolder> = {
    name: "terrain.physics",
    create: (context) => new PhysicsHolder(context),
};
