/** Images whose four channels each lay a soil. They cover the terrain as its heightmap does. */
export interface SplatMaps {
    /** The URL of one image, or of several. */
    maps: string | string[];
    /** The soil of each channel, four to an image, or null for none. Default: the soils in their order. */
    soils?: (string | null)[];
    /**
     * `"layers"`, the default, reads them as Babylon's TerrainMaterial and MixMaterial do: each channel covers those before it, and
     * the fourth is where the image is transparent. `"weights"` takes each channel as its soil's share of the whole.
     */
    mode?: "layers" | "weights";
}

export const SPLAT_OPTION_NAMES = ["maps", "soils", "mode"];

/** An image of the ground's colour, such as an aerial photograph. Its alpha says how much of it shows. */
export interface ColorMap {
    url: string;
    /** From 0 to 1. It multiplies the image's alpha. Default 1. */
    strength?: number;
}

export interface SoilMapOptions {
    /** From afar the ground has this image's colours. Close by, the soils add their detail to it. Paint lies over it. */
    colorMap?: string | ColorMap;
    /** The URL of an image with a tint in RGB, and in alpha a soil's index, or 255 to leave the soil to the rules. */
    tileMap?: string;
    splat?: SplatMaps;
}
