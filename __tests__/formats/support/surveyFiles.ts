import { pack } from "./write.js";

/** Samples are given row by row from the north. The steps are in tenths of an arc second. */
export function writeDted({ columns, rows, samples, south = "0460000N", eastStep = "0300", northStep = "0300" }) {
    const count = (value) => String(value).padStart(4, "0");
    const header = `UHL10080000E${south}${eastStep}${northStep}`.padEnd(47) + count(columns) + count(rows);
    const parts = [Buffer.from(header.padEnd(3428))];
    for (let column = 0; column < columns; column++) {
        const heights = Array.from({ length: rows }, (_, fromSouth) => samples[(rows - 1 - fromSouth) * columns + column]);
        const words = heights.map((height) => (height < 0 ? 0x8000 - height : height));
        parts.push(pack("Uint16", [0xaa00, column, column, 0, ...words, 0, 0], true));
    }
    return Buffer.concat(parts);
}

/** Samples are given as stored, from the south. */
export function writeTerragen({ columns, rows, samples, scale = [30, 30, 30], heightScale = 16384, base = 0 }) {
    const chunk = (tag, type, values) => Buffer.concat([Buffer.from(tag), pack(type, values)]);
    return Buffer.concat([
        chunk("TERRAGENTERRAIN SIZE", "Uint16", [Math.min(columns, rows) - 1, 0]),
        chunk("XPTS", "Uint16", [columns, 0]),
        chunk("YPTS", "Uint16", [rows, 0]),
        chunk("SCAL", "Float32", scale),
        chunk("CRAD", "Float32", [6370]),
        chunk("ALTW", "Int16", [heightScale, base, ...samples]),
        Buffer.from("EOF "),
    ]);
}
