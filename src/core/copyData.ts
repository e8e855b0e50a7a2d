/**
 * A deep copy of arrays and plain objects, with `finish` applied to each. It reads through a proxy, such as a framework's reactive
 * state, which `structuredClone` refuses.
 */
export function copyData<Value>(value: Value, finish = (copy: object): object => copy): Value {
    if (typeof value !== "object" || value === null) return value;
    const copy = Array.isArray(value)
        ? value.map((part) => copyData(part, finish))
        : Object.fromEntries(Object.entries(value).map(([key, part]) => [key, copyData(part, finish)]));
    return finish(copy) as Value;
}
