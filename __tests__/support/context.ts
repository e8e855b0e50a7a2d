const Probe = { name: "probe", create: (context) => ({ context, dispose() {} }) };

/** What a terrain gives its plugins, the members that are not public included. */
export function contextOf(terrain): any {
    return terrain.use(Probe).context;
}
