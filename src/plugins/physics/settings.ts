import type { NumberSetting, SettingsTable } from "../../core/settings.js";
import { strength } from "../../core/terrainSettings.js";

/** Options of `enablePhysics`, and properties of what it returns. */
export interface PhysicsSettings {
    friction: number;
    restitution: number;
    /** The collision groups that the ground is in, and those that it collides with, as bits. */
    membershipMask: number;
    collideMask: number;
}

const ALL_BITS = 0xffffffff;
const mask = (label: string): NumberSetting => ({
    label,
    default: ALL_BITS,
    range: [-(2 ** 31), ALL_BITS],
    slider: [0, 255, 1],
    isInteger: true,
});

export const PHYSICS_SETTINGS: SettingsTable<PhysicsSettings> = {
    friction: { label: "Friction", default: 0.6, range: [0, 1000], slider: [0, 2, 0.05] },
    restitution: strength("Restitution", 0),
    membershipMask: mask("Membership mask"),
    collideMask: mask("Collide mask"),
};
