import { settingRow, text, type InspectorPanel } from "../../terrain/inspectorRows.js";
import { PhysicsPlugin } from "./physicsPlugin.js";
import { PHYSICS_SETTINGS } from "./settings.js";

export const physicsPanel: InspectorPanel = {
    sections: [
        {
            title: "Terrain Physics",
            isCollapsed: true,
            rows(context) {
                const physics = context.find(PhysicsPlugin)?.physics;
                if (!physics?.isActive) return [{ kind: "note", label: "Call enablePhysics, and the ground gets colliders." }];
                return [
                    settingRow(physics, "friction", PHYSICS_SETTINGS.friction),
                    settingRow(physics, "restitution", PHYSICS_SETTINGS.restitution),
                    text("Colliders", physics.colliderCount),
                ];
            },
        },
    ],
};
