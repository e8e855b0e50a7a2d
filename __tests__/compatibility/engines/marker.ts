// The page shows a bar above a finished scene, in a colour that numbers it. That finds the scene on a picture of the whole screen.

export const WIDTH = 256;
export const HEIGHT = 144;
export const BAR_HEIGHT = 8;

export const barColorOf = (sceneIndex) => [1, 254, 100 + sceneIndex];

/** The RGB bytes of the scene, or undefined if its bar is not on the screen yet. `screen` is RGBA. */
export function cutOutScene(screen, sceneIndex) {
    const corner = screen.data.indexOf(Buffer.of(...barColorOf(sceneIndex), 255));
    if (corner < 0) return undefined;
    const pixels = Buffer.alloc(3 * WIDTH * HEIGHT);
    for (let at = 0; at < WIDTH * HEIGHT; at++) {
        const row = BAR_HEIGHT + Math.floor(at / WIDTH);
        const from = corner + 4 * (row * screen.width + (at % WIDTH));
        screen.data.copy(pixels, 3 * at, from, from + 3);
    }
    return pixels;
}
