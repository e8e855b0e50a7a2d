// The software renderer allows far more than a phone does, so drawing alone would not show a breach.
import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { useBrowser } from "../support/browser.js";

const { run } = useBrowser();
const [heads, , ...rows] = readFileSync("docs/limits.md", "utf8")
    .match(/^\| Resource.*\n(\|.*\n)+/m)[0]
    .trim()
    .split("\n")
    .map((line) => line.split("|").map((cell) => cell.trim()));
const column = (head) => Object.fromEntries(rows.map((cells) => [cells[1], parseInt(cells[heads.indexOf(head)])]));

test.each(["Heightfield", "Mesh", "Voxels", "Heightfield with nature"])(
    "%s: the largest shader is as the manual says, and fits any WebGL2",
    async (kind) => {
        const { used, most } = await run(async (kind) => {
            const [{ RawCubeTexture }, { SphericalPolynomial }] = await Promise.all([extras.cube(), extras.harmonics()]);
            const { scene, sun, engine, look } = await stage({ width: 16, height: 9 });
            scene.environmentTexture = new RawCubeTexture(
                scene,
                Array(6).fill(new Uint8Array(256)),
                8,
                undefined,
                undefined,
                true,
            );
            scene.environmentTexture.sphericalPolynomial = new SphericalPolynomial();
            scene.fogMode = 3;
            look([0, 30, -10], [0, 0, 0]);
            const source = {
                Heightfield: () => new T.HeightmapSource(grid(33, 33, rough), { width: 64 }),
                Mesh: () => new T.MeshSource([boulder(10, 8, scene)]),
                Voxels: () => new T.VoxelSource({ viewDistance: 64 }),
            }[kind.split(" ")[0]]();
            const shadows = { numCascades: 4, mapSize: 32 };
            const options = { source, sun, shadows, lighting: "pbr", mipMethod: "lookup", soilTextureSize: 32 };
            const terrain = await T.TerrainSystem.CreateAsync("terrain", options, scene);
            terrain.shadows.addStaticCaster(B.MeshBuilder.CreateBox("hut", {}, scene));
            const defines = ["ATLAS", "TERRAIN_MESH_MAP", "REFLECTION"];
            if (kind.endsWith("nature")) {
                const trees = { species: ["bush"], height: [-100, 100], slope: [0, 90], density: 0.002, impostor: 20 };
                await terrain.addNatureAsync({ sea: { seaLevel: -5 }, trees, rocks: false, grass: { range: 40 }, preset: "low" });
                Object.assign(terrain.weather, { wetness: 0.5, snow: 0.1 });
                defines.push("TERRAIN_CANOPY", "TERRAIN_SNOW", "TERRAIN_WETNESS", "TERRAIN_CLOUD_SHADOWS");
            }
            await terrain.whenSettledAsync();
            await scene.whenReadyAsync();

            const gl = engine._gl;
            const SAMPLERS = [gl.SAMPLER_2D, gl.SAMPLER_2D_ARRAY, gl.SAMPLER_CUBE];
            const ROWS = { [gl.FLOAT_MAT4]: 4, [gl.FLOAT_MAT3]: 3 };
            const effect = terrain
                .getChildMeshes()
                .flatMap((mesh) => mesh.subMeshes?.[0]?._drawWrappers ?? [])
                .map((wrapper) => wrapper?.effect)
                .find((effect) => defines.every((name) => effect?.defines.includes(`#define ${name}\n`)));
            const measure = (effect) => {
                const { program } = effect.getPipelineContext();
                const count = (what) => gl.getProgramParameter(program, what);
                const indices = [...Array(count(gl.ACTIVE_UNIFORMS)).keys()];
                const blocks = gl.getActiveUniforms(program, indices, gl.UNIFORM_BLOCK_INDEX);
                const loose = indices.filter((index) => blocks[index] < 0).map((index) => gl.getActiveUniform(program, index));
                const values = loose.filter(({ type }) => !SAMPLERS.includes(type));
                return {
                    Textures: loose.length - values.length,
                    "Uniform vectors, both stages": values.reduce((sum, { type, size }) => sum + size * (ROWS[type] ?? 1), 0),
                    Varyings: effect.fragmentSourceCode.match(/^\s*(flat |centroid )?in \w+ \w+;/gm)?.length ?? 0,
                    "Uniform blocks": count(gl.ACTIVE_UNIFORM_BLOCKS),
                    Attributes: count(gl.ACTIVE_ATTRIBUTES),
                };
            };
            const all = Object.values(engine._compiledEffects)
                .filter((other) => other.isReady())
                .map(measure);
            const used = measure(effect);
            const mostOf = (resource) => [resource, Math.max(...all.map((counts) => counts[resource]))];
            return { used, most: Object.fromEntries(Object.keys(used).map(mostOf)) };
        }, kind);
        expect(used).toEqual(column(kind));
        for (const [resource, least] of Object.entries(column("WebGL2's minimum")))
            expect(most[resource]).toBeLessThanOrEqual(least);
    },
);
