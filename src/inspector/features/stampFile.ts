import { decodeStampAsync, type StampImage } from "../../plugins/editing/stampImage.js";
import { readStampSource } from "../../plugins/editing/stampOptions.js";
import { readScaleSuffix } from "../../plugins/saving/inspector/heightmapName.js";
import { HeightmapSource } from "../../sources/heightmapSource.js";
import type { TerrainContext } from "../../terrain/plugin.js";

/** Decodes a heightmap that the user chose, with any sidecar files. A file exported from the Inspector has its scale in its name. */
export function readStampFilesAsync(files: File[], { node, lifetime, origin }: TerrainContext): Promise<StampImage> {
    const source = new HeightmapSource(files.length === 1 ? files[0] : files, readScaleSuffix(files[0].name));
    return decodeStampAsync(readStampSource(source), {
        signal: lifetime,
        workersUrl: origin.options.workersUrl,
        isRightHanded: node.getScene().useRightHandedSystem,
    });
}
