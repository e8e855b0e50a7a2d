import { afterEach, expect, jest, test } from "@jest/globals";
import { encode } from "fast-png";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { HeightmapSource, TerrainError } from "../../src/index.js";
import { downloadAsync } from "../../src/network/download.js";
import { at, PLAIN } from "../editing/support.js";
import { pause, useNullScene } from "../support/nullScene.js";
import { FAULTS, until, useServer } from "../tiles/support.js";

const server = useServer();
const host = useNullScene();
const FILE = new Uint8Array(300).map((_, index) => index);
const urlOf = (name) => new URL(name, server.url).href;
const answer =
    (status, headers = {}) =>
    (response) =>
        response.writeHead(status, headers).end();

/** Only the tests of silence shorten the wait for it, so that a busy machine fails no other. */
function fetchAsync(name = "file", { silence = 60_000, signal = new AbortController().signal, ...rest }: any = {}) {
    server.files.set(name.replace(/\?.*/, ""), FILE);
    const policy = { pauses: [1, 2], silence };
    return downloadAsync({ url: urlOf(name), label: name, mostBytes: 1000, read: (bytes) => bytes, signal, policy, ...rest });
}

/** Stops the clock that pauses and silences are measured by. Sockets go on, and `turnsAsync` gives them time. */
const realTimeout = setTimeout;
const stopClock = () => jest.useFakeTimers({ doNotFake: ["nextTick", "queueMicrotask", "setImmediate", "Date"] });
const turnsAsync = () => new Promise((resolve) => realTimeout(resolve, 20));
async function turnsUntil(isDone) {
    while (!isDone()) await turnsAsync();
}
afterEach(() => void jest.useRealTimers());

test.each([
    ["500", answer(500)],
    ["503", answer(503)],
    ["408", answer(408)],
    ["429", answer(429, { "retry-after": "0" })],
    ["a dropped connection", FAULTS.drop],
    ["a body that breaks off", FAULTS.cut],
])("a download outlasts %s twice, and fails the third time", async (_name, fault) => {
    server.faultOf = () => server.requests.length !== 3 && fault;
    expect(await fetchAsync()).toEqual(FILE);
    await expect(fetchAsync()).rejects.toThrow(TerrainError);
    expect(server.requests.length).toBe(6);
});

test.each([400, 401, 403, 404, 410])("%s is not tried again", async (status) => {
    server.faultOf = () => answer(status, { "retry-after": "0" });
    await expect(fetchAsync()).rejects.toThrow(`answered ${status}`);
    expect(server.requests.length).toBe(1);
});

test("a file that is too long is not fetched again", async () => {
    await expect(fetchAsync("file", { mostBytes: 299 })).rejects.toThrow(/limit of 299 bytes/);
    expect(server.requests.length).toBe(1);
});

test.each(["hang", "stall"])("a %s ends both attempts, and their connections", async (fault) => {
    server.faultOf = () => FAULTS[fault];
    await expect(fetchAsync("file", { silence: 30 })).rejects.toThrow(/sent nothing for 0.06 s/);
    await until(() => server.unanswered === 0);
});

test("a slow body that still progresses takes as long as it needs", async () => {
    stopClock();
    let [response, progress]: any[] = [];
    server.faultOf = () => (opened) => (response = opened.writeHead(200, { "content-length": FILE.length }));
    const fetching = fetchAsync("file", { silence: 1000, onProgress: (fraction) => (progress = fraction) });
    await turnsUntil(() => response);
    for (let sent = 0; sent < FILE.length; sent += 50) {
        await jest.advanceTimersByTimeAsync(900);
        response.write(FILE.subarray(sent, sent + 50));
        await turnsUntil(() => progress === (sent + 50) / FILE.length);
    }
    expect([await fetching, server.requests.length]).toEqual([FILE, 1]);
});

/** Resolves when the first answer has been read, and so the next attempt waits. */
async function startRefusedAsync(fault, options = {}) {
    stopClock();
    const timers = jest.spyOn(globalThis, "setTimeout");
    server.faultOf = () => server.requests.length === 1 && fault;
    const fetching = fetchAsync("first", options);
    await turnsUntil(() => timers.mock.calls.some(([, wait]) => wait! >= 1 && wait! < 2));
    timers.mockRestore();
    return { fetching };
}

test.each([
    ["seconds", 429, { "retry-after": "20" }, 20_000],
    ["a date", 503, { "retry-after": "Mon, 01 Jan 2001 00:00:30 GMT", date: "Mon, 01 Jan 2001 00:00:00 GMT" }, 30_000],
    ["nothing", 429, {}, 1000],
    ["nonsense", 429, { "retry-after": "soon" }, 1000],
])("the whole host pauses when Retry-After holds %s", async (_name, status, headers, wait) => {
    const { fetching } = await startRefusedAsync(answer(status, headers));
    const other = fetchAsync("other");
    await jest.advanceTimersByTimeAsync(wait - 1);
    await turnsAsync();
    expect(server.requests.length).toBe(1);
    await jest.advanceTimersByTimeAsync(1);
    expect(await Promise.all([fetching, other])).toEqual([FILE, FILE]);
});

test("an abort ends a pause at once", async () => {
    const controller = new AbortController();
    const { fetching } = await startRefusedAsync(answer(429, { "retry-after": "50" }), { signal: controller.signal });
    await jest.advanceTimersByTimeAsync(10);
    controller.abort(new TerrainError("Disposed."));
    await expect(fetching).rejects.toThrow(/^Disposed.$/);
    await jest.advanceTimersByTimeAsync(60_000);
    await turnsAsync();
    expect(server.requests.length).toBe(1);
});

test("a pause of an hour fails downloads at once, and is kept", async () => {
    server.faultOf = () => answer(429, { "retry-after": "3600" });
    for (const name of ["file", "other"]) await expect(fetchAsync(name)).rejects.toThrow(/asked for no requests for 3\d{3} s/);
    expect(server.requests.length).toBe(1);
});

test("six requests are open at once, an urgent one goes next, and an abort ends those that wait", async () => {
    const responses: any[] = [];
    server.faultOf = () => (response) => responses.push(response);
    const controller = new AbortController();
    const start = (name, isUrgent = false) => fetchAsync(name, { signal: controller.signal, isUrgent }).catch((error) => error);
    const all = [...Array.from({ length: 19 }, (_, index) => start(`file${index}`)), start("urgent", true)];
    await until(() => responses.length >= 6);
    await pause(30);
    expect(responses.length).toBe(6);
    responses[0].end(FILE);
    await until(() => responses.length === 7);
    expect(server.requests[6]).toBe("/world/urgent");
    controller.abort();
    expect((await Promise.all(all)).filter((result) => result instanceof TerrainError).length).toBe(19);
    await until(() => server.unanswered === 0);
    expect(server.requests.length).toBe(7);
});

test("every file of a terrain, and a stamp, outlasts a fault", async () => {
    const image = encode({ width: 4, height: 4, data: new Uint8Array(64).fill(255) });
    const names = ["map", "albedo", "normal", "tiles", "splat", "stamp"];
    server.files = new Map(names.map((name) => [name, image]));
    const faults = [FAULTS[500], FAULTS.drop, answer(429, { "retry-after": "0" })];
    const isFirst = (name) => server.requests.filter((url) => url.endsWith(name)).length === 1;
    server.faultOf = (name) => isFirst(name) && faults[names.indexOf(name) % 3];
    const soils = [{ name: "moss", albedo: urlOf("albedo"), normal: urlOf("normal") }];
    const options = { ...PLAIN, soils, tileMap: urlOf("tiles"), splat: { maps: urlOf("splat") } };
    const terrain = await host.heightmap(urlOf("map"), { maxHeight: 10 }, options);
    const heightmap = new HeightmapSource(urlOf("stamp"), { width: 9, maxHeight: 2 });
    await terrain.stampAsync({ heightmap, center: at(0, 0, 0) });
    expect([terrain.getHeightAtCoordinates(0, 0), server.requests.length]).toEqual([12, 12]);
});

test("an aborted terrain ends its download", async () => {
    server.files.set("map", FILE);
    server.faultOf = () => FAULTS.stall;
    const controller = new AbortController();
    const creating = host.heightmap(urlOf("map"), {}, { ...PLAIN, signal: controller.signal });
    await until(() => server.unanswered === 1);
    controller.abort();
    await expect(creating).rejects.toThrow(/aborted/);
    await until(() => server.unanswered === 0);
});

test("no error shows a key, nor do its causes", async () => {
    server.files.set("dropped", FILE);
    server.faultOf = () => FAULTS.drop;
    const urls = [
        urlOf("absent?key=SECRET"),
        urlOf("absent#SECRET"),
        urlOf("dropped?key=SECRET"),
        urlOf("absent").replace("//", "//user:SECRET@"),
        "http://127.0.0.1:port/map.png?key=SECRET",
    ];
    for (const url of urls) {
        const error = await host.heightmap(url, {}, PLAIN).catch((thrown) => thrown);
        expect(error.message).toMatch(/^Could not load "http:/);
        expect(inspect(error, { depth: 9 })).not.toContain("SECRET");
    }
});

test("the error for a generator's module does not show its key", async () => {
    const heightModule = `${pathToFileURL("absent.js")}?key=SECRET`;
    const error = await host.procedural({ width: 16, heightModule }, PLAIN).catch((thrown) => thrown);
    expect(error.message).toMatch(/absent.js could not be loaded/);
    expect(inspect(error, { depth: 9 })).not.toContain("SECRET");
});
