// The images of stamps in a save. Each is there once, however many stamps use it: by its URL if it has one, and else as its heights.
import { checksumOf } from "../../../core/formats/checksum.js";
import { HeightmapSource, type HeightmapSourceOptions } from "../../../sources/heightmapSource.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { decodeStampAsync, decodingContextOf, type StampImage } from "../../editing/stampImage.js";
import { readStampSource } from "../../editing/stampOptions.js";
import { check } from "../../../core/savedChecks.js";
import { createSourceFor } from "../kinds/stamp/images.js";
import { checkSavedImage, setSourceOf, sourceOf } from "../kinds/stamp/kind.js";
import { isSameData } from "../model/sameData.js";

/** A save's linked images can have this many samples in all, which take 1 GB with their tiles. */
const MAX_SAMPLES = 2 ** 27;

interface LinkedImage {
    /** A heightmap's file and its sidecars. */
    urls: string[];
    options: HeightmapSourceOptions;
    /** Of the scene that it was read for. It is mirrored between the two. */
    isRightHanded: boolean;
    /** The Adler-32 of its heights, by which a save notices that the file has been replaced. */
    checksum: number;
}

export type SavedImage = StampImage | LinkedImage;

const savedForms = new WeakMap<StampImage, { saved: SavedImage; checksum: number }>();

/** Collects the images for one save. */
export class ImageWriter {
    public readonly images: SavedImage[] = [];
    private readonly _indicesByChecksum = new Map<number, number[]>();

    public constructor(private readonly _isRightHanded: boolean) {}

    /** Equal images get one index, even if they were decoded apart. */
    public indexOf(image: StampImage): number {
        if (!savedForms.has(image)) savedForms.set(image, this._savedFormOf(image));
        const { saved, checksum } = savedForms.get(image)!;
        const alike = this._indicesByChecksum.get(checksum) ?? [];
        const found = alike.find((index) => isSameData(this.images[index], saved));
        if (found !== undefined) return found;
        this._indicesByChecksum.set(checksum, [...alike, this.images.length]);
        return this.images.push(saved) - 1;
    }

    private _savedFormOf(image: StampImage): { saved: SavedImage; checksum: number } {
        const { input, options } = sourceOf(image);
        const files: unknown[] = Array.isArray(input) ? input : [input];
        const checksum = checksumOfImage(image);
        // A blob URL ends with the page.
        const hasUrls = files.every((file) => typeof file === "string" && !file.startsWith("blob:"));
        const linked = { urls: files as string[], options, isRightHanded: this._isRightHanded, checksum };
        return { saved: hasUrls ? linked : image, checksum };
    }
}

export function isLinked(image: SavedImage): image is LinkedImage {
    return Object(image).urls !== undefined;
}

/** Applies the rules for a save's URLs. */
export function withResolvedUrls(image: SavedImage, resolveUrl: (url: string) => string): SavedImage {
    if (!isLinked(image)) return image;
    check(Array.isArray(image.urls) && image.urls.length > 0, "stamps' images");
    return { ...image, urls: image.urls.map(resolveUrl) };
}

/** Downloads and decodes the linked images. `haveChanged` tells whether any is not what it was when it was saved. */
export async function loadImagesAsync(
    saved: readonly SavedImage[],
    context: TerrainContext,
): Promise<{ images: StampImage[]; haveChanged: boolean }> {
    const images: StampImage[] = [];
    let haveChanged = false;
    let samples = 0;
    for (const entry of saved) {
        const image = isLinked(entry) ? await loadLinkedAsync(entry, context) : entry;
        haveChanged ||= isLinked(entry) && entry.checksum !== savedForms.get(image)!.checksum;
        samples += isLinked(entry) ? image.heights.length : 0;
        check(samples <= MAX_SAMPLES, "stamps' images");
        images.push(image);
    }
    return { images, haveChanged };
}

/** Checks a saved image, and gives it the source that its stamps' options will name. A linked one has that already. */
export function adoptImage(image: StampImage, isRightHanded: boolean): void {
    checkSavedImage(image);
    if (savedForms.has(image)) return;
    setSourceOf(image, createSourceFor(image, isRightHanded));
}

async function loadLinkedAsync(linked: LinkedImage, context: TerrainContext): Promise<StampImage> {
    const { urls, options, isRightHanded } = linked;
    const source = readStampSource(new HeightmapSource(urls.length === 1 ? urls[0] : urls, options));
    const image = await decodeStampAsync(source, { ...decodingContextOf(context), isRightHanded: isRightHanded === true });
    const checksum = checksumOfImage(image);
    setSourceOf(image, source);
    savedForms.set(image, { saved: { ...linked, checksum }, checksum });
    return image;
}

function checksumOfImage({ heights }: StampImage): number {
    return checksumOf(new Uint8Array(heights.buffer, heights.byteOffset, heights.byteLength));
}
