import type { Ground } from "../../core/ground/ground.js";
import { HeightmapSource } from "../../sources/heightmapSource.js";
import type { SavedSource, SourceContext } from "../../sources/terrainSource.js";

/**
 * A heightmap file that is read as version 0.2.0 read it. A save of that version holds heights that were edited on such ground,
 * and may hold a scale or a width that made up for a misread. Later saves and clones keep the mark.
 */
export class FirstReaderSource extends HeightmapSource {
    /** @internal */
    public override _openAsync(context: SourceContext): Promise<Ground> {
        const describe = (describeSource: () => SavedSource): void =>
            context.describe(() => ({ ...describeSource(), reader: 1 }));
        return super._openAsync({ ...context, describe, isFirstReader: true });
    }
}

/** Marks the source of a version 1 save, if it is a heightmap file or has offsets. A plain array is read as it always was. */
export function markFirstReader(source: SavedSource): void {
    if (source.kind !== "heightmap") return;
    if (typeof source.input === "string" || ArrayBuffer.isView(source.input) || source.options?.offsets) source.reader = 1;
}
