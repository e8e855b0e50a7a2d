import { createServer } from "node:http";
import { afterEach, beforeEach } from "@jest/globals";
import { encodeTileAsync } from "../../src/core/formats/tiles/encodeTile.js";
import { writeTileset } from "../../src/core/formats/tiles/tileset.js";
import { gridOver } from "../../src/core/mesh/meshData.js";
import { Box } from "../../src/core/box.js";

/** In glTF's coordinates. It has no symmetry, so any mirror shows. */
export const heightOf = (x, z) => x / 4 + z / 8 + Math.round(8 * Math.sin(x / 5) * Math.cos(z / 7)) / 4;

/** A square of that surface, facing up. */
export function patch(x0, z0, width, cells = 4) {
    const [positions, normals, sky, colors, indices] = [[], [], [], [], []] as number[][];
    for (let row = 0; row <= cells; row++) {
        for (let column = 0; column <= cells; column++) {
            const [x, z, at] = [x0 + (column * width) / cells, z0 + (row * width) / cells, row * (cells + 1) + column];
            positions.push(x, heightOf(x, z), z);
            normals.push(-31, 122, -15, at % 2);
            sky.push(40, 117, -30, (at * 5) % 128);
            colors.push(255 - column, 255 - row, 200, at % 256);
            if (row < cells && column < cells) indices.push(at, at + 1, at + cells + 1, at + 1, at + cells + 2, at + cells + 1);
        }
    }
    return {
        positions: Float32Array.from(positions),
        normals: Int8Array.from(normals),
        sky: Int8Array.from(sky),
        colors: Uint8Array.from(colors),
        indices: Uint16Array.from(indices),
    };
}

export function boundsOf(positions) {
    const box = new Box();
    for (let at = 0; at < positions.length; at += 3) {
        const [x, y, z] = positions.subarray(at, at + 3);
        box.include(new Box(x, y, z, x, y, z));
    }
    return box;
}

/** A quadtree over x from 8 to 72 and z from -16 to 48, as files by name. */
export async function bakeAsync(depth = 2, info = {}) {
    const nodes: any[] = [];
    const nodeOf = (x, z, width, level, name) => {
        const half = width / 2;
        const quarters = level < depth ? [0, 1, 2, 3] : [];
        const children = quarters.map((n) => nodeOf(x + (n & 1) * half, z + (n >> 1) * half, half, level + 1, name + "abcd"[n]));
        const part = patch(x, z, width);
        const bounds = boundsOf(part.positions);
        for (const child of children) bounds.include(child.bounds);
        nodes.push({ bounds, error: 4 * (depth - level), children, part, uri: `tiles/${name}.glb` });
        return nodes.at(-1);
    };
    const root = nodeOf(8, -16, 64, 0, "r");
    const grid = gridOver(root.bounds);
    const files = new Map<string, Uint8Array>();
    for (const node of nodes) files.set(node.uri, await encodeTileAsync(node.part, grid));
    const uriOf = (node) => node.uri;
    const json: any = writeTileset(root, uriOf, (node) => files.get(uriOf(node))!.length, { grid, doubleSided: "none", ...info });
    files.set("tileset.json", encode(json));
    return { root, nodes, grid, files, json };
}

export const encode = (json) => new TextEncoder().encode(typeof json === "string" ? json : JSON.stringify(json));

/** Each triangle as text, starting from its least corner, in sorted order: the same whatever the order in the arrays. */
export function trianglesOf({ positions, indices }, extra = (_vertex): unknown => "") {
    const triangles: string[] = [];
    for (let at = 0; at < indices.length; at += 3) {
        const corners = [0, 1, 2].map(
            (n) => `${positions.subarray(3 * indices[at + n], 3 * indices[at + n] + 3)} ${extra(indices[at + n])}`,
        );
        const first = corners.indexOf(corners.toSorted()[0]);
        triangles.push([0, 1, 2].map((n) => corners[(first + n) % 3]).join(" | "));
    }
    return triangles.sort();
}

export const FAULTS = {
    404: (response) => response.writeHead(404).end(),
    500: (response) => response.writeHead(500).end("Oops"),
    hang: () => {},
    drop: (response) => response.destroy(),
    stall: (response, bytes) => response.writeHead(200, { "content-length": bytes.length }).write(bytes.subarray(0, 100)),
    cut: (response, bytes) =>
        response.writeHead(200, { "content-length": bytes.length }).write(bytes.subarray(0, 100), () => response.destroy()),
    truncated: (response, bytes) => response.end(bytes.subarray(0, -40)),
    garbage: (response, bytes) => response.end(bytes.map((byte, at) => (at === bytes.length - 60 ? ~byte : byte))),
    page: (response) => response.end("<!doctype html><title>Not found</title>"),
    slow: (response, bytes) => setTimeout(() => response.end(bytes), 40),
};

/** Gives each test a server on the loopback address, with `files` under /world/. `faultOf(name)` may return one of `FAULTS`. */
export function useServer() {
    const host: any = {};
    let server;
    beforeEach(async () => {
        Object.assign(host, { files: new Map(), faultOf: () => undefined, requests: [] });
        const responses = new Set();
        Object.defineProperty(host, "unanswered", { get: () => responses.size, configurable: true });
        server = createServer((request, response) => {
            const name = request.url!.replace("/world/", "").replace(/\?.*/, "");
            host.requests.push(request.url);
            responses.add(response.on("close", () => responses.delete(response)));
            const bytes = host.files.get(name);
            const fault = bytes ? host.faultOf(name) : FAULTS[404];
            if (fault) fault(response, bytes);
            else response.end(bytes);
        });
        await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
        host.url = `http://127.0.0.1:${server.address().port}/world/tileset.json`;
    });
    afterEach(() => {
        server.close();
        server.closeAllConnections();
    });
    return host;
}

export async function until(isDone) {
    while (!(await isDone())) await new Promise((resolve) => setTimeout(resolve, 5));
}
