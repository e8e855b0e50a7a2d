import { HeightmapSource, ProceduralSource, type HeightmapOptions, type TerrainSource } from "../src/index.js";

export interface World {
    source: TerrainSource;
    /** Where the camera starts and what it looks at. Left out, it looks over the whole terrain. */
    view?: [number[], number[]];
    hasSea: boolean;
}

export const WORLDS = {
    island: (): World => ({
        source: new ProceduralSource(),
        view: [
            [620, 150, -1050],
            [-330, 230, 600],
        ],
        hasSea: true,
    }),
    endless: (): World => ({
        source: new ProceduralSource({ width: Infinity }),
        view: [
            [150, 260, -700],
            [-450, 300, 750],
        ],
        hasSea: true,
    }),
    eroded: (): World => ({
        source: new ProceduralSource({ seed: 7, erosion: true }),
        view: [
            [700, 420, -1300],
            [0, 150, 400],
        ],
        hasSea: true,
    }),
};

/** How a dropped image is read. Elevation files say all this themselves. */
export interface ImageScale {
    width: number;
    maxHeight: number;
    encoding: "grey" | NonNullable<HeightmapOptions["encoding"]>;
}

export function worldFromFile(file: File, { width, maxHeight, encoding }: ImageScale): World {
    const isElevationFile = /\.(tiff?|hgt|asc)$/i.test(file.name);
    const options = isElevationFile ? {} : { width, maxHeight, encoding: encoding === "grey" ? undefined : encoding };
    return { source: new HeightmapSource(file, options), hasSea: false };
}
