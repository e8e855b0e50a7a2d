import { PaintReader } from "../edit/paintReader.js";
import { layMaps } from "./mapCover.js";

/** The code that reads a plan's paint and maps. The main thread gets each part only with its first paint or map. */
export interface LayerReaders {
    PaintReader?: typeof PaintReader;
    layMaps?: typeof layMaps;
}

/** For workers, which may be sent any plan. */
export const ALL_READERS: LayerReaders = { PaintReader, layMaps };
