export const EXIT = { failed: 1, usage: 2, badInput: 3, output: 4 } as const;

/** A failure whose message is for the user, with the code to exit with. */
export class CommandError extends Error {
    public constructor(
        public readonly exitCode: number,
        message: string,
    ) {
        super(message);
    }
}

/** Returns an error's message. From Node's file errors, it strips the leading code and the trailing system call. */
export function reasonOf(error: unknown): string {
    const { message = String(error) } = Object(error) as Partial<Error>;
    return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}
