const significant = (value) => Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 4 });

export const units = {
    count: (value) => Math.round(value).toLocaleString("en"),
    MB: (value) => `${significant(value / 1e6)} MB`,
    ms: (value) => `${significant(value)} ms`,
    µs: (value) => `${significant(value * 1000)} µs`,
    mm: (value) => `${significant(value * 1000)} mm`,
    px: (value) => `${significant(value)} px`,
    B: (value) => `${Number(value.toFixed(1))} B`,
    times: (value) => `${significant(value)}×`,
    percent: (value) => `${significant(value * 100)}%`,
};

/** Collects rows, and prints them as one Markdown table. */
export class Table {
    rows = [["Scene", "Measure", "Ours", "Others", "Target", "Met"]];

    /** `others` maps names to values. The target is `atMost` in the same unit, or `timesBetter`: a ratio for each name. */
    add(scene, measure, unit, ours, { others = {}, atMost, atLeast, timesBetter = {} } = {}) {
        const format = units[unit];
        const ratio = (value) => (ours > 0 && value > 0 ? ` (${units.times(value / ours)})` : "");
        const checks = [
            ...(atMost === undefined ? [] : [[`≤ ${format(atMost)}`, ours <= atMost]]),
            ...(atLeast === undefined ? [] : [[`≥ ${format(atLeast)}`, ours >= atLeast]]),
            ...Object.entries(timesBetter).map(([name, times]) => [`${times}× ${name}`, others[name] >= times * ours]),
        ];
        this.rows.push([
            scene,
            measure,
            format(ours),
            Object.entries(others)
                .map(([name, value]) => `${name} ${format(value)}${ratio(value)}`)
                .join("; "),
            checks.map(([text]) => text).join("; "),
            checks.map(([, isMet]) => (isMet ? "yes" : "**no**")).join("; "),
        ]);
    }

    toString() {
        const [head, ...body] = this.rows;
        const widths = head.map((_, column) => Math.max(...this.rows.map((row) => row[column].length)));
        const line = (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
        return [head, widths.map((width) => "-".repeat(width)), ...body].map(line).join("\n");
    }
}
