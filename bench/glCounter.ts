/** What the page has asked of WebGL, counted at the calls so that every contender is measured alike. */
export class GlCounter {
    public triangles = 0;
    public drawCalls = 0;
    /** The most that `allBytes` has been since `watchPeak`. */
    public peakBytes = 0;
    private _isWatchingPeak = false;
    private readonly _geometry = new Map<unknown, number>();
    private readonly _other = new Map<unknown, number>();

    /** Wraps the canvas's context, before the engine gets it. */
    public constructor(gl: WebGL2RenderingContext) {
        // Bindings are asked for when needed. Watching every bind would slow the contender with the most draws.
        const bindings: Record<number, number> = {
            [gl.ARRAY_BUFFER]: gl.ARRAY_BUFFER_BINDING,
            [gl.ELEMENT_ARRAY_BUFFER]: gl.ELEMENT_ARRAY_BUFFER_BINDING,
            [gl.UNIFORM_BUFFER]: gl.UNIFORM_BUFFER_BINDING,
            [gl.TEXTURE_2D]: gl.TEXTURE_BINDING_2D,
            [gl.TEXTURE_2D_ARRAY]: gl.TEXTURE_BINDING_2D_ARRAY,
            [gl.RENDERBUFFER]: gl.RENDERBUFFER_BINDING,
            [gl.TEXTURE_3D]: gl.TEXTURE_BINDING_3D,
        };
        const bound = (target: number): unknown => bindings[target] && gl.getParameter(bindings[target]);
        const bytesPerTexel: Record<number, number> = {
            [gl.R8]: 1,
            [gl.RG8]: 2,
            [gl.R16F]: 2,
            [gl.DEPTH_COMPONENT16]: 2,
            [gl.RG32F]: 8,
            [gl.RGBA16F]: 8,
            [gl.RGBA32F]: 16,
        };
        const levels = new Map<unknown, number[]>();
        const allocate = (target: number, level: number, format: number, texels: number, share = 1): void => {
            const sizes = levels.get(bound(target)) ?? [];
            sizes[level] = texels * (bytesPerTexel[format] ?? 4) * share;
            levels.set(bound(target), sizes);
            this._other.set(
                bound(target),
                sizes.reduce((sum, size) => sum + size, 0),
            );
        };
        const draw = (mode: number, count: number, instances = 1): void => {
            this.drawCalls++;
            if (mode === gl.TRIANGLES) this.triangles += (count / 3) * instances;
        };
        const watchers: Record<string, (...values: never[]) => unknown> = {
            bufferData: (target: number, data: number | ArrayBufferView) => {
                const ledger = target === gl.UNIFORM_BUFFER ? this._other : this._geometry;
                ledger.set(bound(target), typeof data === "number" ? data : data.byteLength);
            },
            deleteBuffer: (buffer: unknown) => this._geometry.delete(buffer) || this._other.delete(buffer),
            texImage2D: (
                target: number,
                level: number,
                format: number,
                width: number,
                height: number,
                image: number | ImageBitmap,
            ) => allocate(target, level, format, typeof image === "number" ? width * height : image.width * image.height),
            texImage3D: (target: number, level: number, format: number, width: number, height: number, depth: number) =>
                allocate(target, level, format, width * height * depth),
            texStorage2D: (target: number, mips: number, format: number, width: number, height: number) =>
                allocate(target, 0, format, width * height, mips > 1 ? 4 / 3 : 1),
            renderbufferStorage: (target: number, format: number, width: number, height: number) =>
                allocate(target, 0, format, width * height),
            renderbufferStorageMultisample: (target: number, samples: number, format: number, width: number, height: number) =>
                allocate(target, 0, format, width * height, Math.max(samples, 1)),
            deleteRenderbuffer: (gone: unknown) => this._other.delete(gone) && levels.delete(gone),
            generateMipmap: (target: number) => this._other.set(bound(target), ((levels.get(bound(target))?.[0] ?? 0) * 4) / 3),
            deleteTexture: (gone: unknown) => this._other.delete(gone) && levels.delete(gone),
            drawElements: (mode: number, count: number) => draw(mode, count),
            drawArrays: (mode: number, _first: number, count: number) => draw(mode, count),
            drawElementsInstanced: (mode: number, count: number, _type: number, _offset: number, copies: number) =>
                draw(mode, count, copies),
        };
        const context = gl as unknown as Record<string, (...values: never[]) => unknown>;
        for (const [name, watch] of Object.entries(watchers)) {
            const original = context[name];
            context[name] = (...values) => {
                watch(...values);
                if (this._isWatchingPeak && !name.startsWith("draw")) this.peakBytes = Math.max(this.peakBytes, this.allBytes);
                return original.apply(gl, values);
            };
        }
    }

    public get geometryBytes(): number {
        return [...this._geometry.values()].reduce((sum, bytes) => sum + bytes, 0);
    }

    /** The bytes in buffers, textures and render buffers. The canvas is not counted. */
    public get allBytes(): number {
        return [...this._other.values()].reduce((sum, bytes) => sum + bytes, this.geometryBytes);
    }

    /** It slows every allocation, so a case that is timed must not call it. */
    public watchPeak(): void {
        this._isWatchingPeak = true;
        this.peakBytes = this.allBytes;
    }

    public startFrame(): void {
        this.triangles = 0;
        this.drawCalls = 0;
    }
}
