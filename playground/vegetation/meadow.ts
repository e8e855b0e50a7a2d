// Blades are triangles, not pictures, so they stay sharp at arm's length. They are lit as the ground under them is.
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { heading, meshOf, randomFrom, type Between, type Vertex } from "./shape.js";

/** Colours at the root and at the tip. */
export const GREEN = ["#475c2a", "#7c924a"];
export const STRAW = ["#69633c", "#a99d6c"];

export function createMeadowMaterial(scene: Scene): StandardMaterial {
    return Object.assign(new StandardMaterial("meadow", scene), { specularColor: Color3.Black(), backFaceCulling: false });
}

function blade(root: Vector3, tip: Vector3, width: number, colors: string[], isBent: boolean, between: Between): Vertex[][] {
    const side = heading(between(0, 7)).scale(width / 2);
    const normal = heading(between(0, 7), 1.25);
    const brightness = between(0.85, 1.12);
    const at = (share: number, across: number): Vertex => {
        const position = Vector3.Lerp(root, tip, share * share).add(side.scale(across));
        position.y = share * tip.y - 0.03;
        const color = Color3.Lerp(Color3.FromHexString(colors[0]), Color3.FromHexString(colors[1]), share);
        return { position, normal, color: color.scale(brightness).asArray() };
    };
    const tipFrom = (share: number, across: number): Vertex[] => [at(share, -across), at(share, across), at(1, 0)];
    return isBent ? [[at(0, -1), at(0, 1), at(0.6, 0.75), at(0.6, -0.75)], tipFrom(0.6, 0.75)] : [tipFrom(0, 1)];
}

/** Returns a tuft's levels of detail, the nearest first. */
export function createTuft(colors: string[], material: StandardMaterial): Mesh[] {
    return [true, false].map((isDetailed) => {
        const between = randomFrom(7);
        const blades = Array.from({ length: isDetailed ? 44 : 20 }, () => {
            const out = heading(between(0, 7));
            const root = out.scale(between(0, 0.3));
            const tip = root.add(out.add(heading(between(0, 7))).scale(between(0.04, 0.13)));
            tip.y = between(0.15, 0.38) - 0.3 * root.length();
            return blade(root, tip, isDetailed ? 0.018 : 0.042, colors, isDetailed, between);
        });
        return meshOf(blades.flat(), material);
    });
}

export function createFlowers(petals: string, material: StandardMaterial): Mesh {
    const between = randomFrom(9);
    const stems = Array.from({ length: 6 }, () => {
        const root = heading(between(0, 7)).scale(between(0, 0.35));
        const tip = root.add(new Vector3(between(-0.08, 0.08), between(0.28, 0.48), between(-0.08, 0.08)));
        const lean = between(0, 7);
        const head = Array.from({ length: 7 }, (_, corner): Vertex => {
            const angle = (2 * Math.PI * corner) / 7;
            const position = tip.add(heading(angle, 0.6 * Math.sin(angle + lean)).scale(0.02)).addInPlaceFromFloats(0, -0.03, 0);
            return { position, normal: Vector3.Up(), color: Color3.FromHexString(petals).asArray() };
        });
        return [...blade(root, tip, 0.008, GREEN, true, between), head];
    });
    return meshOf(stems.flat(), material);
}
