import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import type { PlacementRule } from "../../core/scatter/placement.js";
import type { Crown } from "./impostorSummary.js";
import type { Model } from "./model.js";

/** What is lower than this many metres keeps clear of roads and sites, with this many metres to spare. */
const HEADROOM = 2;
const VERGE = 0.5;
/** What is higher keeps back by this share of its radius, so that crowns do not close over a road. */
const CROWN_SHARE = 0.6;

export function forEachVertex({ parts }: Model, visit: (x: number, y: number, z: number) => void): void {
    for (const { data } of parts) {
        const positions = data.positions!;
        for (let at = 0; at < positions.length; at += 3) visit(positions[at], positions[at + 1], positions[at + 2]);
    }
}

export function measureModel(model: Model): Crown {
    const crown = { radius: 0, bottom: Infinity, top: -Infinity };
    forEachVertex(model, (x, y, z) => {
        crown.radius = Math.max(crown.radius, Math.sqrt(x * x + z * z));
        crown.bottom = Math.min(crown.bottom, y);
        crown.top = Math.max(crown.top, y);
    });
    return crown;
}

/** Tells a rule how far its objects must stand from a road, so that no trunk, low bough or boulder overhangs it. */
export function setClearance({ marks, scale: [, largest] }: PlacementRule, model: Model): void {
    if (!marks || marks.clearance !== undefined) return;
    let radius = 0;
    forEachVertex(model, (x, y, z) => {
        const share = y * largest < HEADROOM ? 1 : CROWN_SHARE;
        radius = Math.max(radius, share * Math.sqrt(x * x + z * z));
    });
    marks.clearance = radius * largest + VERGE;
}

/** Lists a model's materials, the one with the most triangles first. */
export function materialsOf({ parts }: Model): Material[] {
    const counts = new Map<Material, number>();
    for (const { source, look, sections } of parts) {
        for (const { materialIndex, indexCount } of sections) {
            const subMaterials = (look.material as MultiMaterial | null)?.subMaterials;
            const material = (subMaterials ? subMaterials[materialIndex] : look.material) ?? source.getScene().defaultMaterial;
            counts.set(material, (counts.get(material) ?? 0) + indexCount);
        }
    }
    return [...counts.keys()].sort((a, b) => counts.get(b)! - counts.get(a)!);
}
