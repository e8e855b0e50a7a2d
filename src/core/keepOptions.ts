/** A copy with only the known options. A value that is no object is returned as it is, for a later check to refuse. */
export function keepOptions<Options>(options: Options, known: readonly string[]): Options {
    if (typeof options !== "object" || options === null) return options;
    return Object.fromEntries(Object.entries(options).filter(([name]) => known.includes(name))) as Options;
}
