import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { ScatterOptions, TerrainSystem } from "../../src/index.js";
import { createBoulder } from "./boulder.js";
import { BROADLEAF } from "./broadleaf.js";
import { CONIFER } from "./conifer.js";
import { createFlowers, createMeadowMaterial, createTuft, GREEN, STRAW } from "./meadow.js";
import { createTree } from "./tree.js";

/** The least range of heights, in metres, that the tree line is fitted to. Low land therefore has trees up to its top. */
const LEAST_RELIEF = 350;
/** Metres above the sea at which the beach ends. */
const SHORE = 5;

const tint = (from: number[], to: number[]): [Color3, Color3] => [Color3.FromArray(from), Color3.FromArray(to)];

/** Covers a terrain that has the built-in soils with woods, boulders and meadows. They go when it is disposed. */
export function plant(terrain: TerrainSystem, hasSea: boolean): void {
    const scene = terrain.getScene();
    const made: Mesh[] = [];
    const add = (meshes: Mesh[], distances: number[], options: Omit<ScatterOptions, "mesh">): void => {
        made.push(...meshes);
        const lods = distances.map((distance, level) => ({ distance, mesh: meshes[level + 1] }));
        terrain.addScatter({ mesh: meshes[0], lods, ...options });
    };
    const { min, max } = terrain.getBounds();
    const floor = hasSea ? 0 : min.y;
    const relief = Math.max(max.y - floor, LEAST_RELIEF);
    const upTo = (share: number, from = hasSea ? SHORE : -Infinity): [number, number] => [from, floor + share * relief];
    const dryLand: [number, number] = [hasSea ? 1 : -Infinity, Infinity];

    const woods = { soils: { grass: 1, "dry grass": 0.6, dirt: 0.5 }, range: 4000, thinFrom: 1000 };
    add(createTree(CONIFER, scene), [70, 220], {
        ...woods,
        density: 0.024,
        height: upTo(0.34, floor + 0.19 * relief + SHORE),
        slope: [0, 36],
        blend: { height: 0.19 * relief, slope: 10 },
        clumps: { size: 340, noise: [0.5, 1], blend: 0.09 },
        scale: [0.55, 1.25],
        tilt: 0.04,
        tint: tint([0.82, 0.92, 0.95], [1.2, 1.12, 0.9]),
    });
    const broadleaf = createTree(BROADLEAF, scene);
    add(broadleaf, [70, 220], {
        ...woods,
        density: 0.011,
        height: upTo(0.1),
        slope: [0, 28],
        blend: { height: 0.14 * relief, slope: 10 },
        clumps: { size: 340, noise: [0.54, 1], blend: 0.12 },
        scale: [0.65, 1.3],
        tilt: 0.1,
        tint: tint([0.8, 0.92, 0.9], [1.25, 1.12, 0.85]),
    });
    // Lone trees and copses in the open.
    add(broadleaf, [70, 220], {
        ...woods,
        density: 0.003,
        height: upTo(0.25),
        slope: [0, 30],
        clumps: { size: 70, noise: [0.76, 1], blend: 0.22, seed: 1 },
        scale: [0.25, 1.1],
        tint: tint([0.9, 0.95, 0.9], [1.3, 1.12, 0.8]),
    });

    add(createBoulder(scene), [45], {
        density: 0.012,
        soils: { gravel: 1, rock: 0.8, dirt: 0.6, "dry grass": 0.4, grass: 0.25, sand: 0.1 },
        slope: [0, 38],
        clumps: { size: 45, noise: [0.62, 1], blend: 0.18, seed: 2 },
        scale: [0.25, 1.7],
        tilt: 1,
        tint: tint([0.8, 0.8, 0.8], [1.08, 1.05, 1]),
        range: 600,
        thinFrom: 160,
    });

    const material = createMeadowMaterial(scene);
    const meadow = { height: dryLand, slope: [0, 42], tilt: 0.6, castShadows: false, scale: [0.6, 1.25] } as const;
    const tufts = { ...meadow, range: 75, thinFrom: 14, tint: tint([0.88, 0.94, 0.9], [1.16, 1.06, 0.98]) };
    add(createTuft(GREEN, material), [12], { ...tufts, density: 6, soils: { grass: 1, "dry grass": 0.2, dirt: 0.1 } });
    add(createTuft(STRAW, material), [12], { ...tufts, density: 3, soils: { "dry grass": 1, grass: 0.05, gravel: 0.04 } });
    for (const [seed, petals] of ["#e9e6d8", "#dcbb45"].entries()) {
        const clumps = { size: 9, noise: [0.66, 1], blend: 0.12, seed: 3 + seed } as const;
        add([createFlowers(petals, material)], [], { ...meadow, density: 1, soils: ["grass"], clumps, range: 45, thinFrom: 18 });
    }

    terrain.onDisposeObservable.addOnce(() => {
        for (const mesh of made) if (!mesh.isDisposed()) mesh.dispose(false, true);
    });
}
