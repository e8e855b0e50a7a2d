// Collects the fragment shader of every variant that the library generates, as the browser receives it.
import { readdirSync, readFileSync } from "node:fs";

/** Runs in the page. */
async function collectVariants(kind) {
    const shaders = new Set();
    interceptShaders((text) => {
        const isFragment = /@fragment|glFragColor|glFragData/.test(text);
        if (
            !isFragment ||
            !/terrainDomeColor|terrainThroughWater|terrainDirection|terrainSunLightAt|atlasRead|blurShape|terrainDither|splatSun|terrainBake/.test(
                text,
            )
        )
            return text;
        shaders.add(text);
        // No picture is looked at, and the software renderer takes seconds to prepare each shader that it has to run.
        const secondOutput = text.includes("pageSecond") ? "pageSecond = vec4(1.0);" : "";
        return text
            .replace(/void main\([^]*/, `void main() { glFragColor = vec4(1.0); ${secondOutput} }`)
            .replace(/(@fragment[^{]*\{)[^]*/, "$1 return fragmentOutputs; }");
    });
    const { scene, engine, sun, look, frame, settle } = await stage({ width: 16, height: 9 });
    look([0, 30, -10], [0, 0, 0]);
    const defines = new Set();
    const compile = async (terrain) => {
        frame();
        await terrain?.whenSettledAsync();
        await scene.whenReadyAsync(true);
        for (const effect of Object.values(engine._compiledEffects)) defines.add(effect.defines);
    };
    const METHODS = ["gradient", "computed", "lookup", "branch"];

    if (kind === "ordinary meshes") {
        const { createTileGraphAsync } = await extras.mips();
        const plane = B.MeshBuilder.CreateGround("plane", {}, scene);
        for (const maxTextureSize of [4096, 128]) {
            engine.getCaps().maxTextureSize = maxTextureSize;
            const soils = imageSoils("red", "green", "blue", "white");
            plane.material = await createTileGraphAsync(
                await T.SoilAtlas.CreateAsync(soils, scene, { soilTextureSize: 32 }),
                1,
                scene,
            );
            for (const method of METHODS) {
                plane.material.getBlockByName("Atlas mip").method = method;
                await settle();
                await compile();
            }
        }
        return { shaders: [...shaders], defines: [...defines] };
    }

    const createSource = {
        heightfield: () => new T.HeightmapSource(grid(33, 33, rough), { width: 64 }),
        mesh: () => new T.MeshSource([boulder(10, 8, scene)]),
        voxels: () => new T.VoxelSource({ viewDistance: 64 }),
    }[kind];
    // The mesh's atlas is laid out in columns.
    if (kind === "mesh") engine.getCaps().maxTextureSize = 256;
    const options = { source: createSource(), sun, shadows: { mapSize: 32 }, soilTextureSize: 32 };
    const terrain = await T.TerrainSystem.CreateAsync("terrain", options, scene);
    const change = async (settings) => {
        Object.assign(terrain, settings);
        await compile(terrain);
    };
    if (kind === "heightfield") {
        // Far ground has a short shadow lookup while nothing casts on it.
        const { nearRange } = terrain;
        await change({ nearRange: 0 });
        await settle(terrain);
        await change({ nearRange });
    }
    const crates = [new B.StandardMaterial("plain", scene), new PBRMaterial("metal", scene)].map((material) =>
        Object.assign(B.MeshBuilder.CreateBox("crate", {}, scene), { material, receiveShadows: true }),
    );
    terrain.shadows.addStaticCaster(B.MeshBuilder.CreateBox("hut", {}, scene));
    if (kind === "voxels") {
        const { mesh } = await T.CreateTreeAsync({ species: "bush" }, scene);
        await settle(terrain);
        mesh.dispose();
    }
    await settle(terrain);
    for (const mipMethod of METHODS) await change({ mipMethod });
    if (kind === "heightfield") {
        for (const debugView of ["albedo", "lod", "log", "soil", "mip", "normal", "shadow", "occlusion", "off"])
            await change({ debugView });
        await change({ cliffProjection: false, variation: 0, ambientOcclusion: 0 });
        await change({ cliffProjection: true, variation: 1, ambientOcclusion: 1 });
    }
    if (kind === "heightfield") {
        // The cache of near ground needs a tall viewport, and gentle ground.
        engine.setSize(16, 360);
        terrain.scaling.y = 0.2;
        await compile(terrain);
        await fillCacheAsync({ scene }, terrain);
        await change({ nearCacheMB: 0 });
        engine.setSize(16, 9);
    }
    if (kind === "heightfield") {
        // Scatter's meshes with cross-fading and sway, and its impostors, with the shaders that bake them and cast their shadows.
        const [mesh, simpler] = [0, 1].map(() => B.MeshBuilder.CreateBox("post", {}, scene));
        const layer = terrain.addScatter({ mesh, lods: [{ distance: 30, mesh: simpler }], density: 0.02, impostor: 36, sway: 1 });
        await compile(terrain);
        await compile(terrain);
        layer.dispose();
        for (const post of [mesh, simpler]) post.dispose();
    }
    if (kind !== "voxels") {
        const colorMap = image(2, 2, () => [200, 100, 50]);
        const mapped = await T.TerrainSystem.CreateAsync("mapped", { ...options, source: createSource(), colorMap }, scene);
        await compile(mapped);
        await compile(mapped);
        mapped.dispose();
    }
    if (kind === "mesh") {
        // The sky and the weather stay for the steps below.
        Object.assign(terrain.weather, { wetness: 0.5, snow: 0.5 });
        await terrain.addSkyAsync();
        await terrain.addWaterAsync({ preset: "low" });
        await compile(terrain);
        terrain.water.preset = "default";
        bodiesOf(terrain).add(lake(0, 0, 5, 12));
        const grass = await terrain.addGrassAsync({ density: 1, range: 30 });
        await compile(terrain);
        grass.dispose();
    }
    // A clip plane discards pixels, after which no derivative is defined. Babylon's own PBRMaterial does take some there.
    crates[1].dispose();
    Object.assign(scene, { fogMode: 3, clipPlane: new B.Plane(0, 1, 0, -500) });
    await compile(terrain);
    await terrain.setLightingAsync("pbr");
    await compile(terrain);
    scene.shadowsEnabled = false;
    await compile(terrain);
    return { shaders: [...shaders], defines: [...defines] };
}

/** Every define of ours that some shader code tests. */
function definesInSource() {
    const files = readdirSync("src", { recursive: true }).filter((file) => /^(material|shadows|scatter)\b.*\.ts$/.test(file));
    const text = files.map((file) => readFileSync(`src/${file}`, "utf8")).join();
    const tests = text.matchAll(/(?:#ifdef |#ifndef |defined\(|under\(\s*")((?:ATLAS|TERRAIN)\w*)(?![\w${])/g);
    return [...new Set([...tests].map(([, name]) => name))];
}

/** The shaders of all kinds of ground, and the defines that were not seen both on and off among them. */
export async function collectAllVariants(session, backend) {
    const shaders = new Set();
    const defines = [];
    for (const kind of ["ordinary meshes", "heightfield", "mesh", "voxels"]) {
        await session.page.goto(session.origin);
        await session.run((name) => (globalThis.backend = name), backend);
        const found = await session.run(collectVariants, kind);
        found.shaders.forEach((shader) => shaders.add(shader));
        defines.push(...found.defines.filter((text) => /ATLAS|TERRAIN/.test(text)));
    }
    const untried = definesInSource().filter(
        (name) => new Set(defines.map((text) => text.includes(`#define ${name}\n`))).size < 2,
    );
    return { shaders: [...shaders], untried };
}
