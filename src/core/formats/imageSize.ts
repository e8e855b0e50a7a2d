const MAX_IMAGE_SIDE = 16384;

/** For a soil's image or a map. Call it on the header, before anything is allocated. */
export function checkImageSize(columns: number, rows: number): void {
    if (Math.max(columns, rows) > MAX_IMAGE_SIDE)
        throw new Error(`it is ${columns} × ${rows}, and the limit is ${MAX_IMAGE_SIDE} a side`);
}
