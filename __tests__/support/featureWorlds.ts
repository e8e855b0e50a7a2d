import { AsyncHeightSource, HeightmapSource, ProceduralSource, TerrainSystem } from "../../src/index.js";

/** Hills that fall towards +x, with a basin at (-40, 40). Workers get its text, so it uses nothing outside itself. */
export const hills = (x: number, z: number) =>
    30 - 0.05 * x + 3 * Math.sin(x / 17) * Math.cos(z / 23) - 12 * Math.exp(-((x + 40) ** 2 + (z - 40) ** 2) / 900);

export function gridOf(height, samples = 129, width = 256) {
    const place = (index) => (index / (samples - 1) - 0.5) * width;
    const heights = Float32Array.from({ length: samples ** 2 }, (_, at) =>
        height(place(at % samples), -place(Math.floor(at / samples))),
    );
    return { heights, columns: samples, rows: samples };
}

export const readHillsAsync = async ({ x, z, step, columns, rows }) =>
    Float32Array.from({ length: columns * rows }, (_, at) =>
        hills(x + (at % columns) * step, z + Math.floor(at / columns) * step),
    );

export const SOURCES = {
    heightmap: () => new HeightmapSource(gridOf(hills), { width: 256 }),
    refined: () => new HeightmapSource(gridOf(hills, 33), { width: 256, cellSize: 2 }),
    endless: () => new ProceduralSource({ width: Infinity, cellSize: 2, viewDistance: 200, height: hills }),
    fetched: (readAsync = readHillsAsync) => new AsyncHeightSource({ width: 2048, cellSize: 2, readAsync }),
};

/** What a save of any of these sources needs in order to open. */
export const CODE = { height: hills, readAsync: readHillsAsync };

export const MOUND = new HeightmapSource(
    gridOf((x, z) => 8 - Math.hypot(x - 4, z) / 4, 17, 40),
    { width: 40 },
);

export const pointsOf = (...numbers: number[]) => numbers.flatMap((x, at) => (at % 2 === 0 ? [{ x, z: numbers[at + 1] }] : []));

export const FEATURES: Record<string, any> = {
    stamp: { kind: "stamp", heightmap: MOUND, center: { x: 20, y: 0, z: -20 }, rotation: 0.3 },
    site: { kind: "site", points: pointsOf(40, -60, 70, -60, 70, -30, 40, -30) },
    lake: { kind: "lake", center: { x: -40, z: 40 }, radius: 60 },
    river: { kind: "river", points: pointsOf(-40, 40, 20, 30, 100, 50), width: 6 },
    road: { kind: "road", points: pointsOf(-90, -50, 20, -20, 50, 90), width: 8 },
    area: { kind: "area", name: "orchard", points: pointsOf(0, 0, 40, 0, 0, 40) },
};

export const createTerrainAsync = (scene, source, options = {}): Promise<any> =>
    TerrainSystem.CreateAsync("terrain", { source, soilTextureSize: 32, ...options }, scene);

export const reopenAsync = (save, scene, options = {}, rootUrl = ""): Promise<any> =>
    TerrainSystem.ParseAsync(JSON.stringify(save), scene, rootUrl, { ...CODE, ...options });

/** Every sample's height as text, and the soils and water at some places. Equal pictures mean equal bits. */
export async function pictureOf(terrain) {
    const { x: left, z: near } = terrain.position;
    const focus = terrain.addFocus(terrain.position, 185);
    await focus.whenReadyAsync();
    const picture = { heights: [] as string[], soils: [] as string[], water: [] as string[] };
    for (let z = near - 126; z <= near + 126; z += 2) {
        const row = Array.from({ length: 127 }, (_, column) => left - 126 + 2 * column);
        picture.heights.push(row.map((x) => terrain.getHeightAtCoordinates(x, z)).join());
        if ((z - near) % 8 !== 0) continue;
        const some = row.filter((_, column) => column % 3 === 0);
        picture.soils.push(some.map((x) => terrain.getSoilAtCoordinates(x, z)).join());
        picture.water.push(some.map((x) => terrain.getWaterAtCoordinates(x, z)?.level).join());
    }
    focus.dispose();
    return picture;
}

export const savedFeaturesOf = (save) => save.terrain.plugins?.["terrain.features"]?.data;
