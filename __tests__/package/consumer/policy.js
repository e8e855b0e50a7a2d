// Between them, these start every pool of workers. They run on the globals of the script build.
const { HeightmapSource, ProceduralSource, SoilAtlas, TerrainSystem, TilesSource, VoxelSource, DEFAULT_SOILS } = BABYLON_TERRAIN;
const { Color3, DirectionalLight, Engine, FreeCamera, MeshBuilder, Scene, Vector3 } = BABYLON;

const SIZE = { width: 16, maxHeight: 255 };
const urlOf = (bytes) => URL.createObjectURL(new Blob([new Uint8Array(bytes)]));
const makeImageAtlasAsync = (bytes, scene, options) =>
    SoilAtlas.CreateAsync([{ name: "image", albedo: urlOf(bytes) }], scene, { soilTextureSize: 32, ...options });

const ATTEMPTS = {
    async heightmap({ create, scene, JPEG }) {
        const sun = new DirectionalLight("sun", new Vector3(1, -2, 1), scene);
        await (await create(new HeightmapSource(urlOf(JPEG), SIZE), { sun })).whenSettledAsync();
    },
    async archive({ create, PNG }) {
        const packed = new Blob([new Uint8Array(PNG)]).stream().pipeThrough(new CompressionStream("gzip"));
        await create(new HeightmapSource(await new Response(packed).blob(), SIZE));
    },
    async tools({ create, scene, options, PNG }) {
        const heightmap = new HeightmapSource(urlOf(PNG), SIZE);
        const soils = [{ name: "plain", albedo: Color3.Gray() }];
        const terrain = await create(heightmap, { soils, splat: { maps: urlOf(PNG) } });
        await terrain.erodeAsync({ center: Vector3.Zero(), radius: 6 });
        await terrain.stampAsync({ heightmap, center: Vector3.Zero() });
        await terrain.addFeatureAsync({ kind: "road", points: [Vector3.Zero(), { x: 6, z: 0 }] });
        await terrain.exportHeightmapAsync();
        await terrain.exportTileMapAsync({ size: 8 });
        await BABYLON_TERRAIN.BakeVertexOcclusionAsync(MeshBuilder.CreateBox("prop", {}, scene), { terrain });
        await BABYLON_TERRAIN.CreateRockAsync({ workersUrl: options.workersUrl }, scene);
        const layer = terrain.addScatter({ mesh: MeshBuilder.CreateBox("crate", {}, scene), density: 0.1, range: 20 });
        await layer.getObjectsAsync(Vector3.Zero(), 4);
        const grass = await terrain.addGrassAsync({ soils: ["plain"], range: 160, density: 1 });
        await terrain.whenSettledAsync();
        grass.dispose();
        await terrain.clone("copy").whenLoadedAsync();
        await TerrainSystem.ParseAsync(terrain.serialize(), scene, "", options);
    },
    async woods({ create, scene, PNG }) {
        const soils = [{ name: "plain", albedo: Color3.Gray() }];
        const terrain = await create(new HeightmapSource(urlOf(PNG), SIZE), { soils, preset: "low", nearRange: 0 });
        terrain.addScatter({ mesh: MeshBuilder.CreateBox("tree", {}, scene), density: 0.01, impostor: 5 });
        await terrain.whenSettledAsync();
    },
    atlas: ({ scene, options }) => SoilAtlas.CreateAsync(DEFAULT_SOILS, scene, { soilTextureSize: 32, ...options }),
    jpegSoil: ({ scene, options, JPEG }) => makeImageAtlasAsync(JPEG, scene, options),
    webpSoil: ({ scene, options, WEBP }) => makeImageAtlasAsync(WEBP, scene, options),
    function: ({ create }) => create(new ProceduralSource({ width: 16, height: () => 1 })),
    module: ({ create }) => create(new ProceduralSource({ width: 16, heightModule: "heights.js" })),
    fetched({ create }) {
        const readAsync = async ({ columns, rows }) => new Float32Array(columns * rows);
        return create(new BABYLON_TERRAIN.AsyncHeightSource({ width: 16, readAsync }));
    },
    voxels: ({ create }) => create(new VoxelSource({ viewDistance: 16, chunkSize: 16, minY: 0, maxY: 16 })),
    offsets: ({ create, PNG }) => create(new HeightmapSource(urlOf(PNG), { ...SIZE, offsets: { url: urlOf(PNG), range: 1 } })),
    async mesh({ create, scene }) {
        const floor = MeshBuilder.CreateGround("floor", { width: 16, height: 16, subdivisions: 8 }, scene);
        const terrain = await create(new BABYLON_TERRAIN.MeshSource(floor));
        await terrain.erodeAsync({ center: Vector3.Zero(), radius: 4 });
        await terrain.whenSettledAsync();
    },
    tiles: ({ create }) => create(new TilesSource("tiles/tileset.json")),
};

/** Resolves to "done", or to the error. */
export async function attemptAsync(name, options, files) {
    const engine = new Engine(Object.assign(document.createElement("canvas"), { width: 8, height: 8 }));
    const scene = new Scene(engine);
    new FreeCamera("camera", new Vector3(0, 60, 0), scene);
    const create = (source, more) => TerrainSystem.CreateAsync(name, { source, soilTextureSize: 32, ...options, ...more }, scene);
    try {
        await ATTEMPTS[name]({ create, scene, options, ...files });
        return "done";
    } catch (error) {
        return String(error);
    } finally {
        engine.dispose();
    }
}
