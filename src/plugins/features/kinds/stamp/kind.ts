import { lengthOf } from "../../../../core/generation/arithmetic.js";
import { turnedAxes } from "../../../../core/heightfield/layers/stampLayer.js";
import { checkOptionNames } from "../../../../core/optionNames.js";
import type { Point } from "../../../../core/point.js";
import { coordinatesOf } from "../../../../core/readPoint.js";
import { TerrainError } from "../../../../core/terrainError.js";
import { HeightmapSource } from "../../../../sources/heightmapSource.js";
import { STAMP_MODES } from "../../../editing/modes.js";
import { decodeStampAsync, type DecodingContext, type StampImage } from "../../../editing/stampImage.js";
import { readStampPlacing, readStampSource, STAMP_OPTIONS } from "../../../editing/stampOptions.js";
import { check, isArrayOf } from "../../../../core/savedChecks.js";
import { isValidPoint, MAX_COORDINATE } from "../../geometry/points.js";
import type { FeatureFrame, FeatureKind } from "../../model/featureKind.js";
import type { StampFeatureOptions } from "../../model/featureOptions.js";
import { inMetres, isPositive } from "../banks.js";
import { createSourceFor, stretchImage } from "./images.js";
import { layersOfStamp, type StampSpec } from "./stamp.js";

const OPTIONS = ["kind", "name", "isEnabled", ...STAMP_OPTIONS];
/** Turning a terrain changes its scale by less than this, through rounding. */
const SAME_SCALE = 1e-5;

/** The sources that a stamp's `options` give. Each stands for its image, so moving a stamp decodes nothing. */
const sourcesOfImages = new WeakMap<StampImage, HeightmapSource>();
const imagesOfSources = new WeakMap<HeightmapSource, StampImage>();

/** The decoded heights behind the `heightmap` in a stamp's `options`. */
export function imageOfStamp(heightmap: HeightmapSource): StampImage | undefined {
    return imagesOfSources.get(heightmap);
}

export const stampKind: FeatureKind<StampFeatureOptions, StampSpec> = {
    read(options, frame) {
        checkOptionNames("A stamp", options, OPTIONS);
        const { mode, rotation, hardness, center } = readStampPlacing({ ...options, center: centerOf(options) });
        const image = imagesOfSources.get(options.heightmap)!;
        const localCenter = frame.toLocal(center);
        if (!isValidPoint(localCenter)) throw new TerrainError("center lies more than 10,000 km from the terrain's origin.");
        const cell = Math.max(frame.lattice!.cellX, frame.lattice!.cellZ) * frame.levelScale;
        const halfSide = Math.min(-image.lattice.originX, -image.lattice.originZ);
        if (halfSide < cell * (1 - 1e-6))
            throw new TerrainError(
                `The stamp is too small for this terrain's cells of ${inMetres(cell)}: half of its shorter side is ${inMetres(halfSide)}. Make it larger, or give the source a smaller cellSize.`,
            );
        const { heightScale } = frame;
        return { kind: "stamp", image, center: localCenter, mode, hardness, rotation, axes: axesOf(frame), heightScale };
    },

    describe: (spec, frame) => ({
        kind: "stamp",
        heightmap: rescaledSourceOf(spec, frame),
        center: frame.toWorld(spec.center),
        mode: spec.mode,
        hardness: spec.hardness,
        // The stamp has turned with the terrain since it was placed.
        rotation: spec.rotation + (headingOf(axesOf(frame)) - headingOf(spec.axes)),
    }),

    checkSaved({ image, center, mode, hardness, rotation, axes, heightScale }) {
        check(isValidPoint(center) && center.y !== undefined && STAMP_MODES.includes(mode), "stamp's options");
        check(hardness >= 0 && hardness <= 1 && Number.isFinite(rotation) && isPositive(heightScale), "stamp's options");
        check(Array.isArray(axes) && axes.length === 4 && axes.every(Number.isFinite), "stamp's options");
        const [a, b, c, d] = turnedAxes(axes, rotation);
        check(isPositive(Math.abs(1 / (a * d - b * c))), "stamp's options");
        checkSavedImage(image);
    },

    piecesOf: (spec) => ({ layers: layersOfStamp(spec), marks: [] }),

    surroundingsOf: () => [],
};

/** Decodes the option `heightmap`, and gives the source that `read` takes in its place. */
export async function loadStampSourceAsync(heightmap: unknown, context: DecodingContext): Promise<HeightmapSource> {
    const source = readStampSource(heightmap);
    const image = await decodeStampAsync(source, context);
    setSourceOf(image, source);
    return sourceOf(image);
}

export function checkSavedImage(image: StampImage): void {
    const { lattice, heights } = Object(image) as StampImage;
    const { originX, originZ, cellX, cellZ, lastColumn, lastRow } = Object(lattice) as StampImage["lattice"];
    check([-originX, -originZ, cellX, cellZ, lastColumn, lastRow].every(isPositive), "stamp's heights");
    check(isArrayOf(heights, "Float32Array") && [lastColumn, lastRow].every(Number.isInteger), "stamp's heights");
    check(heights.length === (lastColumn + 1) * (lastRow + 1), "stamp's heights");
    check(Math.max(-originX, -originZ, cellX * lastColumn, cellZ * lastRow) <= 10 * MAX_COORDINATE, "stamp's heights");
}

/** The source that the `options` of the image's stamps give. */
export function sourceOf(image: StampImage): HeightmapSource {
    return sourcesOfImages.get(image)!;
}

/** Gives an image a frozen copy of a source that decodes to it, unless it has one already. */
export function setSourceOf(image: StampImage, { input, options }: HeightmapSource): void {
    if (sourcesOfImages.has(image)) return;
    const source = new HeightmapSource(input, Object.freeze({ ...options }));
    sourcesOfImages.set(image, source);
    imagesOfSources.set(source, image);
}

/** A stamp's heightmap, as large as it now is in the world. It has grown or shrunk with the terrain since it was placed. */
function rescaledSourceOf({ image, rotation, axes, heightScale }: StampSpec, frame: FeatureFrame): HeightmapSource {
    const [a, b, c, d] = turnedAxes(axes, rotation);
    const now = axesOf(frame);
    const stretchOf = (x: number, z: number): number =>
        lengthOf(x * now[0] + z * now[2], x * now[1] + z * now[3]) / Math.abs(a * d - b * c);
    const alongX = stretchOf(d, -c);
    const alongZ = stretchOf(-b, a);
    const upwards = frame.heightScale / heightScale;
    if ([alongX, alongZ, upwards].every((factor) => Math.abs(factor - 1) < SAME_SCALE)) return sourceOf(image);
    const stretched = stretchImage(image, alongX, upwards, alongZ);
    setSourceOf(stretched, createSourceFor(stretched, frame.isRightHanded));
    return sourceOf(stretched);
}

/** A stamp that adds its heights follows the ground, so its centre needs no `y`. */
function centerOf({ center, mode = "add" }: StampFeatureOptions): Point {
    const { x, y, z } = coordinatesOf(center);
    const needsY = mode !== "add" || ![x, z].every(Number.isFinite);
    return needsY ? (center as Point) : { x, y: y ?? 0, z };
}

function axesOf(frame: FeatureFrame): number[] {
    const origin = frame.toWorld({ x: 0, y: 0, z: 0 });
    const alongX = frame.toWorld({ x: 1, y: 0, z: 0 });
    const alongZ = frame.toWorld({ x: 0, y: 0, z: 1 });
    // The terrain's matrix holds 32-bit floats, so this undoes the rounding of the subtraction.
    return [alongX.x - origin.x, alongX.z - origin.z, alongZ.x - origin.x, alongZ.z - origin.z].map(Math.fround);
}

function headingOf(axes: readonly number[]): number {
    return Math.atan2(-axes[1], axes[0]);
}
