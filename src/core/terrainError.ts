/** Every failure that the terrain reports. The message names the cause and, where there is one, the option that settles it. */
export class TerrainError extends Error {
    public override readonly name = "TerrainError";

    /** Returns `error` if it is one of ours, and otherwise wraps it, with `context` saying what was being done. */
    public static From(error: unknown, context: string): TerrainError {
        if (error instanceof TerrainError) return error;
        const { name, message = String(error) } = Object(error) as Partial<Error>;
        // An error that crossed from a worker keeps its name and loses its class.
        return new TerrainError(name === "TerrainError" ? message : `${context}: ${message}`, { cause: error });
    }
}
