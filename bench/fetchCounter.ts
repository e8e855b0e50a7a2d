// Makes the terrain's shaders draw the number of their texture fetches, in place of their colour.
const COUNTING = ["texture(a, b)", "textureLod(a, b, c)", "textureGrad(a, b, c, d)", "texelFetch(a, b, c)"]
    .map((call) => `#define ${call} (fetchCount += 1.0, ${call})\n`)
    .join("");
/** A shader that never blends soils has no use for the soil page, and compilers drop those fetches. */
const SOIL_PAGE_FETCH = /(?:texelFetch|texture)\(soilPage,[^;]*;/g;

function withCounter(source: string): string {
    const isBlending = /void main\([^]*blendSoils\(/.test(source);
    const live = isBlending ? source : source.replace(SOIL_PAGE_FETCH, (fetch) => `${fetch}\nfetchCount -= 1.0;`);
    return live
        .replace(/precision highp float;\n/, (line) => `${line}float fetchCount = 0.0;\n${COUNTING}`)
        .replace(/\}\s*$/, "glFragColor = vec4(fetchCount / 255.0, 1.0, 0.0, 1.0);\n}");
}

export function countFetches(gl: WebGL2RenderingContext): void {
    const { shaderSource } = gl;
    gl.shaderSource = (shader, source) => {
        const isGround = source.includes("terrainDirection") && source.includes("glFragColor");
        shaderSource.call(gl, shader, isGround ? withCounter(source) : source);
    };
}

/** The mean over the ground in a picture that such shaders drew. */
export function meanFetches(picture: Uint8ClampedArray): number {
    let sum = 0;
    let pixels = 0;
    for (let at = 0; at < picture.length; at += 4) {
        if (picture[at + 1] !== 255) continue;
        sum += picture[at];
        pixels++;
    }
    return sum / pixels;
}
