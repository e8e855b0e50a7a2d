import type { EditableField } from "../heightfield/heightField.js";
import type { ChunkBuilder } from "../heightfield/heightfieldChunks.js";
import { WideChunks } from "../heightfield/wideChunks.js";
import type { Ground } from "./ground.js";
import { createHeightfieldGround } from "./heightfieldGround.js";

/** A heightfield that is loaded only within a distance of the cameras. A game with a heightmap does not download this. */
export function createWideGround(heights: EditableField, builder: ChunkBuilder, viewDistance: number): Ground {
    return createHeightfieldGround(heights, builder, new WideChunks(heights, builder, viewDistance));
}
