import { expect, test } from "@jest/globals";
import { useBrowser } from "../support/browser.js";
import { rewriteAsAngleDoes } from "./direct3d.js";

const { run } = useBrowser();

/** Draws one scene twice, the second time with ANGLE's rewrite, and compares the pictures. `fault` is a replacement made in both. */
const compareWithRewrite = (kind, fault = ["^", ""]) =>
    run(
        async ([kind, fault, rewriteText]) => {
            const rewrite = (0, eval)(`(${rewriteText})`);
            let isRewriting = false;
            interceptShaders((text) => {
                const source = text.replace(new RegExp(fault[0]), fault[1]);
                return isRewriting && source.includes("terrainDirection") ? rewrite(source) : source;
            });
            const draw = async () => {
                const { scene, sun, look, settle } = await stage({ width: 160, height: 90 });
                const source = {
                    heightfield: () =>
                        new T.HeightmapSource(
                            grid(65, 65, (u, v) => 0.3 * rough(u, v)),
                            { width: 64 },
                        ),
                    mesh: () => new T.MeshSource([boulder(20, 16, scene)]),
                    voxels: () =>
                        new T.VoxelSource({
                            viewDistance: 64,
                            generate: (x, y, z) => Number(y < (x + z) / 3),
                            blocks: [{ soil: "rock" }],
                        }),
                }[kind]();
                const options = { source, sun, shadows: { mapSize: 32 }, soilTextureSize: 128 };
                const terrain = await T.TerrainSystem.CreateAsync("terrain", options, scene);
                await terrain.whenSettledAsync();
                const height = terrain.getHeightAtCoordinates(0, 0) ?? 0;
                look([0, height + 4, 0], [6, height - 1, 6]);
                await settle(terrain);
                return settle(terrain);
            };
            const plain = await draw();
            isRewriting = true;
            return { coverage: plain.coverage, ...plain.compare(await draw()) };
        },
        [kind, fault, rewriteAsAngleDoes.toString()],
    );

test.each(["heightfield", "mesh", "voxels"])("%s: ANGLE's rewrite for Direct3D changes no pixel", async (kind) => {
    const { coverage, worst } = await compareWithRewrite(kind);
    expect(coverage).toBeGreaterThan(0.3);
    expect(worst).toBe(0);
});

test("the rewrite does change a shader that calls texture() from within a loop", async () => {
    const { worst } = await compareWithRewrite("mesh", [
        "textureLod\\(atlasAlbedoHeight, (.*), lod\\)",
        "texture(atlasAlbedoHeight, 64.0 * $1)",
    ]);
    expect(worst).toBeGreaterThan(4);
});

test("every vertex buffer has a format that Direct3D 11 has, and Babylon still reads positions as three numbers", async () => {
    const result = await run(async () => {
        const formats = new Set();
        const { vertexAttribPointer } = WebGL2RenderingContext.prototype;
        WebGL2RenderingContext.prototype.vertexAttribPointer = function (index, size, type, normalized, stride, offset) {
            if (type !== this.FLOAT)
                formats.add(`${size} of ${type === this.UNSIGNED_SHORT ? 16 : 8} bits, aligned: ${(stride | offset) % 4 === 0}`);
            vertexAttribPointer.call(this, index, size, type, normalized, stride, offset);
        };
        const { scene, look, settle } = await stage({ width: 16, height: 9 });
        look([0, 80, -10], [0, 0, 0]);
        const drifts = [];
        for (const source of [
            new T.HeightmapSource(grid(33, 33, rough), { width: 64 }),
            new T.MeshSource([boulder(10, 8, scene)]),
            new T.VoxelSource({ viewDistance: 64, generate: (_x, y) => Number(y < 0), blocks: [{ soil: "grey" }] }),
        ]) {
            const terrain = await T.TerrainSystem.CreateAsync("terrain", { source, ...PLAIN }, scene);
            await settle(terrain);
            const chunk = terrain.getChildMeshes().find((mesh) => mesh.chunkShading);
            const expected = Array.from(chunk.getVertexBuffer("position").getData()).filter((_, at) => at % 4 < 3);
            const read = chunk.getVerticesData("position");
            drifts.push([
                read.length - expected.length,
                expected.filter((value, at) => Math.round(65535 * read[at]) !== value).length,
            ]);
            terrain.dispose();
        }
        return { formats: [...formats].sort(), drifts };
    });
    expect(result.formats).toEqual(["4 of 16 bits, aligned: true", "4 of 8 bits, aligned: true"]);
    expect(result.drifts).toEqual(Array(3).fill([0, 0]));
});
