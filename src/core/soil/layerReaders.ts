import { PaintReader } from "../edit/paintReader.js";
import { layMaps } from "./mapCover.js";
import { MarkCover } from "./markCover.js";

/** The code that reads a plan's paint, maps and marks. The main thread gets each part only when it first needs it. */
export interface LayerReaders {
    PaintReader?: typeof PaintReader;
    layMaps?: typeof layMaps;
    MarkCover?: typeof MarkCover;
}

/** For workers, which may be sent any plan. */
export const ALL_READERS: LayerReaders = { PaintReader, layMaps, MarkCover };
