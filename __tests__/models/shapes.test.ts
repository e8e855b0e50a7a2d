import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { expect, test } from "@jest/globals";
import { readdirSync, readFileSync } from "node:fs";
import { BOUGH_CELLS, SPRAY_CELL } from "../../src/plugins/models/atlasLayout.js";
import { paintTree } from "../../src/plugins/models/painting/treeAtlas.js";
import { TREE_SPECIES } from "../../src/plugins/models/recipe.js";
import { buildRock } from "../../src/plugins/models/shapes/rock.js";
import { buildTree } from "../../src/plugins/models/shapes/tree.js";

const build = (type, seed) => (type === "rock" ? buildRock(seed) : buildTree(type, seed));
const column = (array, stride, offset): number[] => Array.from(array as number[]).filter((_, at) => at % stride === offset);

test.each([...TREE_SPECIES, "rock"])("%s: both levels are sound, within their budgets, and reach under the ground", (type) => {
    for (const seed of [0, -2.5]) {
        const levels = build(type, seed);
        expect(levels[0].indices.length / 3).toBeLessThan(5200);
        expect(levels[1].indices.length / 3).toBeLessThan(800);
        const tops = levels.map(({ positions, normals, uvs, colors, indices }) => {
            expect([positions, normals, uvs, colors].every((array) => array.every(Number.isFinite))).toBe(true);
            expect(Math.max(...indices)).toBe(positions.length / 3 - 1);
            expect(Math.min(...column(positions, 3, 1))).toBeLessThan(type === "rock" || type === "bush" ? -0.5 : -1);
            return Math.max(...column(positions, 3, 1));
        });
        expect(Math.abs(tops[1] / tops[0] - 1)).toBeLessThan(0.15);
    }
});

test("a seed decides the shape, through arithmetic that every engine rounds alike", () => {
    for (const type of ["bush", "rock"]) {
        const [first, again, other] = [7, 7, 8].map((seed) => build(type, seed)[0].positions.join());
        expect([again === first, other === first]).toEqual([true, false]);
    }
    const files = readdirSync("src/plugins/models", { recursive: true }).filter((file) => String(file).endsWith(".ts"));
    const code = files.map((file) => readFileSync(`src/plugins/models/${file}`, "utf8")).join("\n");
    expect(code.match(/Math\.(a?sin|a?cos|a?tan2?|exp|log\d*|pow|hypot|cbrt|random)\(/g)).toBeNull();
});

test("a rock's triangles face outwards, as Babylon winds them", () => {
    for (const { positions, normals, indices } of buildRock(3)) {
        const computed: number[] = [];
        VertexData.ComputeNormals(positions, indices, computed);
        const agreement = computed.reduce((sum, part, at) => sum + part * normals[at], 0) / (normals.length / 3);
        expect(agreement).toBeGreaterThan(0.85);
    }
});

test.each(["birch", "pine"] as const)("%s: mips keep the leaves' coverage, and no gap is dark", (species) => {
    const { width, levels } = paintTree(species).albedo;
    for (const { left, top, size } of [SPRAY_CELL, ...BOUGH_CELLS]) {
        const measures = [0, 1, 2, 3, 4].map((level) => {
            const counts = [0, 0];
            const greens = [0, 0];
            for (let y = top >> level; y < (top + size) >> level; y++) {
                for (let x = left >> level; x < (left + size) >> level; x++) {
                    const at = 4 * (y * (width >> level) + x);
                    const isLeaf = Number(levels[level][at + 3] >= 128);
                    counts[isLeaf]++;
                    greens[isLeaf] += levels[level][at + 1];
                }
            }
            return { leaves: counts[1] * 4 ** level, gapLight: greens[0] / counts[0] / (greens[1] / counts[1]) };
        });
        for (const { leaves, gapLight } of measures) {
            expect(leaves / measures[0].leaves).toBeGreaterThan(0.95);
            expect(leaves / measures[0].leaves).toBeLessThan(1.25);
            expect(gapLight).toBeGreaterThan(0.85);
        }
    }
});
