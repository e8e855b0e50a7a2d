/** Every failure that the terrain reports. The message names the cause and, where there is one, the option that settles it. */
export class TerrainError extends Error {
    public override readonly name = "TerrainError";
    /**
     * The names of the heightmap options that would settle the failure, such as `["columns", "rows"]`, so that a program can ask
     * its user for them. Empty where no option can help.
     */
    public readonly options: readonly string[];

    /**
     * @param message Names the cause and what to do about it.
     * @param details The error behind this one, and the options that would settle it.
     */
    public constructor(message?: string, details?: { cause?: unknown; options?: readonly string[] }) {
        super(message, details);
        this.options = details?.options ?? [];
    }

    /**
     * Turns anything that was thrown into a `TerrainError`.
     * @param error It is returned unchanged if it is one already.
     * @param context What was being done. It becomes the start of the message.
     */
    public static From(error: unknown, context: string): TerrainError {
        if (error instanceof TerrainError) return error;
        const { name, message = String(error), options } = Object(error) as Partial<TerrainError>;
        // An error that crossed from a worker keeps its name and loses its class.
        if (name === "TerrainError") return new TerrainError(message, { cause: error, options });
        return new TerrainError(`${context}: ${message}`, { cause: error });
    }
}
