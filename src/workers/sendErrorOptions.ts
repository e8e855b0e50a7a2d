import { transferHandlers } from "comlink";
import { TerrainError } from "../core/terrainError.js";

/** Makes this worker send a `TerrainError`'s `options` too. Left alone, comlink sends only an error's name, message and stack. */
export function sendErrorOptions(): void {
    const standard = transferHandlers.get("throw")!;
    transferHandlers.set("throw", {
        ...standard,
        serialize(thrown) {
            const [sent, transferables] = standard.serialize(thrown);
            const error = (thrown as { value: unknown }).value;
            if (error instanceof TerrainError) Object.assign((sent as { value: object }).value, { options: error.options });
            return [sent, transferables];
        },
    });
}
