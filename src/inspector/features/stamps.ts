// A stamp's size. Its source may leave that to the file, so it is read from the decoded heights.
import type { Scene } from "@babylonjs/core/scene.js";
import type { StampImage } from "../../plugins/editing/stampImage.js";
import type { Place } from "../../plugins/features/geometry/points.js";
import { createSourceFor, stretchImage } from "../../plugins/features/kinds/stamp/images.js";
import { imageOfStamp } from "../../plugins/features/kinds/stamp/kind.js";
import type { StampFeatureOptions } from "../../plugins/features/model/featureOptions.js";
import type { HeightmapSource } from "../../sources/heightmapSource.js";

export interface StampSize {
    width: number;
    depth: number;
    /** How far its heights reach from zero. */
    height: number;
}

const sizes = new WeakMap<StampImage, StampSize>();

export function sizeOfImage(image: StampImage): StampSize {
    if (!sizes.has(image)) {
        const height = image.heights.reduce((most, each) => (Math.abs(each) > most ? Math.abs(each) : most), 0);
        sizes.set(image, { width: -2 * image.lattice.originX, depth: -2 * image.lattice.originZ, height });
    }
    return sizes.get(image)!;
}

export function sizeOfStamp({ heightmap }: StampFeatureOptions): StampSize {
    return sizeOfImage(imageOfStamp(heightmap)!);
}

/** A source of the same heights, stretched to another size. */
export function resizeImage(image: StampImage, { width, depth, height }: StampSize, scene: Scene): HeightmapSource {
    const size = sizeOfImage(image);
    const stretched = stretchImage(image, width / size.width, height / (size.height || 1), depth / size.depth);
    return createSourceFor(stretched, scene.useRightHandedSystem);
}

export function resizeStamp(options: StampFeatureOptions, changes: Partial<StampSize>, scene: Scene): HeightmapSource {
    return resizeImage(imageOfStamp(options.heightmap)!, { ...sizeOfStamp(options), ...changes }, scene);
}

/** The corners of a stamp, in order round it. */
export function cornersOf(center: Place, { width, depth }: StampSize, rotation = 0): Place[] {
    const cos = Math.cos(rotation);
    const sin = Math.sin(rotation);
    return [-1, 1, 1, -1].map((side, corner) => {
        const x = (side * width) / 2;
        const z = (corner < 2 ? -depth : depth) / 2;
        return { x: center.x + x * cos + z * sin, z: center.z - x * sin + z * cos };
    });
}

export function cornersOfStamp(options: StampFeatureOptions): Place[] {
    return cornersOf(options.center, sizeOfStamp(options), options.rotation);
}
