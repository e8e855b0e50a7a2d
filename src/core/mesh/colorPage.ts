import { cutColorMap, type Area, type SoilPlan } from "../soil/soilPlan.js";
import type { ChunkData } from "../tree/chunkData.js";
import type { ChunkNode } from "../tree/chunkNode.js";

/** A node has from this many to twice as many pixels of a colour map along its longer side, if the map is that fine. */
const COLOR_PIXELS = { inner: 256, leaf: 1000 };

/** Gives a chunk its part of the colour map, if there is one. Where the map has finer pixels, the node will split for them. */
export function withColorMap(chunk: ChunkData, node: ChunkNode, area: Area, { colorMap }: SoilPlan): ChunkData {
    if (!colorMap) return chunk;
    const longerSide = Math.max(area.width, area.depth);
    const image = cutColorMap(colorMap, area, longerSide / (node.isLeaf ? COLOR_PIXELS.leaf : COLOR_PIXELS.inner));
    const pixel = image.width / image.columns;
    if (pixel > (1.5 * colorMap[0].width) / colorMap[0].columns) node.coarseTexel = Math.max(node.coarseTexel, pixel);
    const { x, z, width, depth, ...colors } = image;
    return { ...chunk, colors: { x, z, width, depth, images: { colors } } };
}
