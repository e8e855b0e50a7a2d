// Colliders for Havok: "babylon-terrain-system/plugins/physics".
import { extendTerrain } from "../../terrain/extendTerrain.js";
import { PhysicsPlugin } from "./physicsPlugin.js";
import type { PhysicsSettings } from "./settings.js";
import type { TerrainPhysics } from "./terrainPhysics.js";

export type { PhysicsSettings, TerrainPhysics };

declare module "../../terrain/terrainSystem.js" {
    interface TerrainSystem {
        /**
         * Gives the ground colliders, in the scene's physics engine, under every moving body and every focus.
         * @param settings Friction, restitution and collision groups.
         * @returns The colliders. Dispose them to stop.
         */
        enablePhysics(settings?: Partial<PhysicsSettings>): TerrainPhysics;
    }
}

extendTerrain({
    enablePhysics(settings = {}) {
        return this.use(PhysicsPlugin).enable(settings);
    },
});
