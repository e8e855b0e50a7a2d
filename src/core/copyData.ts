/**
 * A deep copy of arrays and plain objects, with `finish` applied to each. It reads through a proxy, such as a framework's reactive
 * state, which `structuredClone` refuses.
 */
export function copyData<Value>(value: Value, finish = (copy: object): object => copy): Value {
    if (typeof value !== "object" || value === null) return value;
    // The `slice` of Node's Buffer makes no copy. This one serves every kind of typed array.
    if (ArrayBuffer.isView(value)) return Uint8Array.prototype.slice.call(value) as Value;
    const copy = Array.isArray(value)
        ? value.map((part) => copyData(part, finish))
        : Object.fromEntries(Object.entries(value).map(([key, part]) => [key, copyData(part, finish)]));
    return finish(copy) as Value;
}
