// One HTTP request, and the ways in which it can fail. The errors give only the cause, and the caller adds the file's name.
import { IS_NODE } from "../workers/threads.js";

/** A failure that a retry would not fix. */
export class PermanentError extends Error {}

/** The server sent nothing for too long. */
export class SilenceError extends Error {}

/** The server wants no requests for a while. `wait` is in milliseconds, and is undefined if the server did not say. */
export class BusyError extends Error {
    public constructor(
        message: string,
        public readonly wait: number | undefined,
    ) {
        super(message);
    }
}

export interface FileRequest {
    url: string;
    /** A longer answer is refused. */
    mostBytes: number;
    signal: AbortSignal;
    /** Runs as the body arrives, if its length is known. */
    onProgress?(fraction: number): void;
}

const REQUEST_TIMEOUT = 408;
const TOO_MANY_REQUESTS = 429;
const FIRST_SERVER_FAULT = 500;

/** Fetches a file once. It fails if the server sends nothing for `silence` milliseconds, but never just for being slow. */
export async function requestAsync(request: FileRequest, silence: number, cache: RequestCache): Promise<Uint8Array> {
    const { url, signal } = request;
    const connection = new AbortController();
    const cancel = (): void => connection.abort(signal.reason);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const restartTimer = (): void => {
        clearTimeout(timer);
        timer = setTimeout(() => connection.abort(new SilenceError(`the server sent nothing for ${silence / 1000} s`)), silence);
    };
    const explain = (cause: unknown): never => {
        connection.signal.throwIfAborted();
        throw new Error(`the connection failed${IS_NODE ? "" : ", or the server does not allow this origin (CORS)"}`, { cause });
    };
    signal.throwIfAborted();
    signal.addEventListener("abort", cancel);
    try {
        restartTimer();
        const response = await fetch(url, { signal: connection.signal, cache }).catch(explain);
        if (!response.ok) throw failureOf(response);
        const reader = response.body?.getReader();
        const readPieceAsync = async (): Promise<Uint8Array | undefined> => {
            restartTimer();
            const result = await reader?.read().catch(explain);
            return result?.value;
        };
        return await readBodyAsync(request, readPieceAsync, Number(response.headers.get("content-length")));
    } finally {
        clearTimeout(timer);
        signal.removeEventListener("abort", cancel);
        // Closes the connection if the body was not read to its end.
        connection.abort();
    }
}

async function readBodyAsync(
    { mostBytes, onProgress }: FileRequest,
    readPieceAsync: () => Promise<Uint8Array | undefined>,
    total: number,
): Promise<Uint8Array> {
    const pieces: Uint8Array[] = [];
    let length = 0;
    for (let piece = await readPieceAsync(); piece; piece = await readPieceAsync()) {
        length += piece.length;
        if (length > mostBytes) throw new PermanentError(`it is longer than the limit of ${mostBytes} bytes`);
        pieces.push(piece);
        if (total > 0) onProgress?.(Math.min(length / total, 1));
    }
    const bytes = new Uint8Array(length);
    let start = 0;
    for (const piece of pieces) {
        bytes.set(piece, start);
        start += piece.length;
    }
    return bytes;
}

function failureOf({ status, statusText, headers }: Response): Error {
    const message = `the server answered ${status} ${statusText}`.trim();
    const isTransient = status >= FIRST_SERVER_FAULT || status === REQUEST_TIMEOUT || status === TOO_MANY_REQUESTS;
    if (!isTransient) return new PermanentError(message);
    const wait = retryAfterOf(headers);
    return wait !== undefined || status === TOO_MANY_REQUESTS ? new BusyError(message, wait) : new Error(message);
}

/** In milliseconds. The header holds either seconds or a date. */
function retryAfterOf(headers: Headers): number | undefined {
    const text = headers.get("retry-after") ?? "";
    if (/^\d+(\.\d+)?$/.test(text)) return 1000 * Number(text);
    // A player's clock may be wrong, so the date is measured against the server's own where that can be read.
    const now = Date.parse(headers.get("date") ?? "") || Date.now();
    const wait = Date.parse(text) - now;
    return wait > 0 ? wait : undefined;
}
