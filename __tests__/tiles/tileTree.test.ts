import { afterEach, expect, jest, test } from "@jest/globals";
import { encodeTileAsync } from "../../src/core/formats/tiles/encodeTile.js";
import { buildMeshChunk } from "../../src/core/mesh/buildMeshChunk.js";
import { Retries, TransientError } from "../../src/core/retries.js";
import { DEFAULT_RETRY_POLICY } from "../../src/network/download.js";
import { CACHE_BYTES, TileTree } from "../../src/sources/tileTree.js";
import { bakeAsync, encode, FAULTS, patch, trianglesOf, until, useServer } from "./support.js";

const server = useServer();
const baked = await bakeAsync(1);
const never = new AbortController().signal;
let lifetime;
afterEach(() => {
    lifetime?.abort();
    jest.useRealTimers();
});

/** Only the tests of silence shorten the wait for it, so that a busy machine fails no other. */
async function openAsync({ query = "", files = baked.files, silence = 60_000 } = {}) {
    server.files = files;
    lifetime = new AbortController();
    Object.assign(DEFAULT_RETRY_POLICY, { pauses: [1, 2], silence: 60_000 });
    const tree = await TileTree.OpenAsync(new URL(server.url + query), true, lifetime);
    DEFAULT_RETRY_POLICY.silence = silence;
    server.requests.length = 0;
    return tree;
}

test("those who ask together share a request, each keeps its arrays, and later ones use the cache", async () => {
    const tree = await openAsync({ query: "?token=a%2Fb&t=1" });
    const parts = await Promise.all([0, 1, 2].map(() => tree.loadAsync(tree.root, never)));
    parts.push(await tree.loadAsync(tree.root, never));
    for (const part of parts) {
        expect(trianglesOf(part)).toEqual(trianglesOf(baked.root.part));
        part.positions.fill(0);
    }
    expect(server.requests).toEqual(["/world/tiles/r.glb?token=a%2Fb&t=1"]);
});

test("a chunk and a part share a request, and a damaged file is fetched again for both", async () => {
    const tree = await openAsync();
    const { bounds } = tree.root;
    const plan = { looks: [{ color: [9, 9, 9], variation: 0 }], rules: [], maps: [] };
    const recipe: any = { whole: bounds, bounds, error: 1, plan, paint: { kind: "tint", soils: [] }, withSoils: true };
    server.faultOf = () => server.requests.length < 2 && FAULTS.garbage;
    const [chunk, part] = await Promise.all([
        tree.buildAsync(tree.root, () => recipe, never, false),
        tree.loadAsync(tree.root, never),
    ]);
    expect(trianglesOf(part)).toEqual(trianglesOf(baked.root.part));
    expect(chunk.attributes).toEqual(buildMeshChunk(part, recipe).attributes);
    expect(server.requests.length).toBe(2);
});

test("the cache is bounded, and drops the oldest tile", async () => {
    const large = await encodeTileAsync(patch(0, 0, 64, 200), undefined, { compress: false });
    const count = Math.ceil(CACHE_BYTES / large.length);
    const children = Array.from({ length: count }, (_, n) => ({
        ...baked.json.root.children[0],
        content: { uri: `large?${n}` },
        extras: { bytes: large.length },
    }));
    const tileset = encode({ ...baked.json, root: { ...baked.json.root, children } });
    const tree = await openAsync({
        files: new Map([
            ["tileset.json", tileset],
            ["large", large],
        ]),
        query: "?key",
    });
    for (const child of tree.root.children) await tree.loadAsync(child, never);
    await tree.loadAsync(tree.root.children[1], never);
    await tree.loadAsync(tree.root.children[0], never);
    expect(server.requests.slice(count)).toEqual(["/world/large?0&key"]);
});

test("a request lasts as long as anyone waits for it, and no longer", async () => {
    const tree = await openAsync();
    let answer;
    server.faultOf = () => (response, bytes) => (answer = () => response.end(bytes));
    const [first, second] = [new AbortController(), new AbortController()];
    const [left, stayed] = [tree.loadAsync(tree.root, first.signal), tree.loadAsync(tree.root, never)];
    await until(() => answer);
    first.abort();
    await expect(left).rejects.toThrow(/cancelled/);
    answer();
    expect((await stayed).indices.length).toBe(96);

    const alone = tree.loadAsync(tree.root.children[0], second.signal);
    await until(() => server.requests.length === 2);
    second.abort();
    await expect(alone).rejects.toThrow(/cancelled/);
    await until(() => server.unanswered === 0);
    expect(server.requests.length).toBe(2);
});

test.each([
    ["500", /answered 500/],
    ["drop", /connection failed/],
    ["cut", /connection failed/],
    ["truncated", /cut short/],
    ["garbage", /damaged/],
    ["page", /not a GLB/],
])("a tile is tried three times through %s, and the error names it without the token", async (fault, message) => {
    const tree = await openAsync({ query: "?token=secret" });
    server.faultOf = () => FAULTS[fault];
    const error = await tree.loadAsync(tree.root, never).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TransientError);
    expect(error.message).toMatch(/^Could not load the tile "http:.*\/tiles\/r\.glb": /);
    expect(error.message).toMatch(message);
    expect(server.requests.length).toBe(3);

    server.faultOf = () => server.requests.length < 6 && FAULTS[fault];
    expect((await tree.loadAsync(tree.root, never)).indices.length).toBe(96);
});

test("a missing tile is asked for once, and later past the browser's cache", async () => {
    const tree = await openAsync();
    const caching: unknown[] = [];
    server.faultOf = () => (response, bytes) => {
        caching.push(response.req.headers["cache-control"]);
        return caching.length === 1 ? FAULTS[404](response) : response.end(bytes);
    };
    await expect(tree.loadAsync(tree.root, never)).rejects.toThrow(/answered 404/);
    expect((await tree.loadAsync(tree.root, never)).indices.length).toBe(96);
    expect(caching).toEqual([undefined, "no-cache"]);
});

test.each(["hang", "stall"])("a request times out on a %s", async (fault) => {
    const tree = await openAsync({ silence: 30 });
    server.faultOf = () => FAULTS[fault];
    await expect(tree.loadAsync(tree.root, never)).rejects.toThrow(/sent nothing for 0.06 s/);
    await until(() => server.unanswered === 0);
});

test("a tile of another bake is refused", async () => {
    const other = await encodeTileAsync(patch(8, 0, 8, 8), baked.grid);
    const tree = await openAsync({ files: new Map([...baked.files, ["tiles/r.glb", other]]) });
    await expect(tree.loadAsync(tree.root, never)).rejects.toThrow(/another bake/);
});

test("rounds of retries slow down to a limit, never overlap, speed up after a success, and leave no timer", () => {
    jest.useFakeTimers();
    const released: string[] = [];
    let isUnderWay = false;
    const retries = new Retries<string>(
        (item) => released.push(item),
        () => isUnderWay,
    );
    const nextWait = () => {
        const start = Date.now();
        retries.failed("a");
        jest.advanceTimersToNextTimer();
        return Date.now() - start;
    };
    expect([0, 1, 2, 3, 4, 5].map(nextWait)).toEqual([1000, 2000, 4000, 8000, 16000, 16000]);
    isUnderWay = true;
    retries.failed("b");
    jest.advanceTimersByTime(100_000);
    expect(released).not.toContain("b");
    isUnderWay = false;
    expect([retries.forget("b"), jest.getTimerCount()]).toEqual([true, 0]);
    retries.succeeded("a");
    expect(nextWait()).toBe(1000);
});
