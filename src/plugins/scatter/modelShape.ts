import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import type { Crown } from "./impostorSummary.js";
import type { Model } from "./model.js";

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
