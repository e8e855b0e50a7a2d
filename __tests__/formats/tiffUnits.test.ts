import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { describe, expect, jest, test } from "@jest/globals";
import { metresInNamedUnit } from "../../src/core/formats/unitNames.js";
import { useNullScene } from "../support/nullScene.js";
import { heightsOf, load, refusal } from "./support/load.js";
import { writeTiff, type TiffSpec } from "./support/write.js";

const [MODEL, CITATION, GEOGRAPHIC, DATUM_CITATION, MAJOR, MINOR, INVERSE_FLATTENING] = [
    1024, 1026, 2048, 2049, 2057, 2058, 2059,
];
const [ESRI_CITATION, LINEAR_UNIT, VERTICAL_SYSTEM, VERTICAL_UNIT, METADATA, NO_DATA] = [3073, 3076, 4096, 4099, 42112, 42113];
const US_FOOT = 1200 / 3937;
const SURVEY: TiffSpec = { columns: 2, rows: 2, samples: [100, 200, 300, 400], cell: [10, 10] };

function band(items) {
    const list = Object.entries(items).map(([name, value]) => `<Item name="${name}" sample="0">${value}</Item>`);
    return { tags: { [METADATA]: `<GDALMetadata>${list.join("")}</GDALMetadata>` } };
}

describe("units of height", () => {
    test.each([
        [1, ["m", "Meters", "mètres", "m a.s.l.", "masl", "mAMSL", "meters (NAVD88)", "Elevation in metres above sea level"]],
        [0.1, ["dm", "decimeter"]],
        [0.01, ["cm", "Centimetres"]],
        [0.001, ["mm", "millimeters"]],
        [1000, ["km", "KILOMETER"]],
        [0.3048, ["ft", "Feet", "foot (International)", "international_feet", "feet MSL"]],
        [US_FOOT, ["Foot_US", "ftUS", "us-ft", "US survey foot", "U.S. Survey Feet", "US_survey_feet", "ft (US)", "usft"]],
        [6 * 0.3048, ["fath", "fathoms"]],
        [undefined, ["furlong", "0.1 m", "m/s", "m2", "m x 100", "metres below sea level", "degrees"]],
    ])("%d m are called %j", (metres, names) => {
        expect(names.map(metresInNamedUnit)).toEqual(names.map(() => metres));
    });

    test.each<[string, Partial<TiffSpec>, number]>([
        ["the band's unit", band({ UNITTYPE: "cm" }), 1],
        ["the band's unit in floats", { ...band({ UNITTYPE: "km" }), type: "Float32" }, 1e5],
        ["a unit after scale and offset", band({ UNITTYPE: "dm", SCALE: 2, OFFSET: 50 }), 25],
        ["the band's unit over the system's", { ...band({ UNITTYPE: "mm" }), geoKeys: { [VERTICAL_SYSTEM]: 5703 } }, 0.1],
        ["a unit that was not chosen", band({ UNITTYPE: "unknown" }), 100],
        ["a unit's code", { geoKeys: { [VERTICAL_UNIT]: 9014 } }, 182.88],
        ["depths", { geoKeys: { [VERTICAL_SYSTEM]: 5715 }, type: "Float32" }, -100],
        ["scaled depths in feet", { ...band({ SCALE: 2, OFFSET: 50 }), geoKeys: { [VERTICAL_SYSTEM]: 6358 } }, -250 * US_FOOT],
        ["depths known by name", { geoKeys: { [CITATION]: "WGS 84 + New depth (ft)", [VERTICAL_SYSTEM]: 30000 } }, -30.48],
        ["depths from NetCDF", band({ units: "m", positive: "down" }), -100],
        [
            "depths that ArcGIS spells out",
            { geoKeys: { [ESRI_CITATION]: 'VERTCS["Chart",PARAMETER["Direction",-1.0],UNIT["Foot",0.3048]]' } },
            -30.48,
        ],
    ])("%s", async (_, spec, height) => {
        expect((await heightsOf(writeTiff({ ...SURVEY, ...spec })))[0]).toBeCloseTo(height, 4);
    });

    test.each([
        [band({ UNITTYPE: "cubit", SCALE: 2 }), /"cubit".*heightUnit/, 100],
        [{ geoKeys: { [VERTICAL_UNIT]: 9999 }, type: "Float32" }, /"EPSG:9999".*heightUnit/, 50],
    ])("an unknown unit is refused until heightUnit is set (%#)", async (spec, message, height) => {
        const file = writeTiff({ ...SURVEY, ...spec });
        expect(await refusal(file)).toMatch(message);
        expect((await heightsOf(file, "", { heightUnit: 0.5 }))[0]).toBe(height);
    });
});

test.each([
    ["two radii", { [MODEL]: 2, [MAJOR]: 1737400, [MINOR]: 1737400 }, 1737400, 0],
    ["a flattening", { [MODEL]: 2, [MAJOR]: 3396190, [INVERSE_FLATTENING]: 169.8944 }, 3396190, 1 / 169.8944],
    ["no model type", { [GEOGRAPHIC]: 32767, [MAJOR]: 1737400, [LINEAR_UNIT]: 9001 }, 1737400, 0],
    ["ArcGIS's text", { [MODEL]: 32767, [ESRI_CITATION]: 'GEOGCS["T",DATUM["T",SPHEROID["T",2575000.0,0.0]]]' }, 2575000, 0],
    ["an IAU code", { [MODEL]: 2, [GEOGRAPHIC]: 49900 }, 3396190, 0],
    ["a name", { [MODEL]: 2, [DATUM_CITATION]: "GCS_Moon_2000" }, 1737400, 0],
])("degrees are measured on the body given by %s", async (_, geoKeys, radius, flattening) => {
    const { width, depth } = await load(writeTiff({ ...SURVEY, cell: [1, 1], topLeft: [0, 1], geoKeys }));
    expect(width).toBeCloseTo((radius * Math.PI) / 180, 3);
    expect(depth).toBeCloseTo(width * (1 - flattening) ** 2, 3);
});

describe("a range given for a georeferenced file", () => {
    const RANGE = { minHeight: 100, maxHeight: 700 };
    const rounded = async (spec, options = RANGE) =>
        (await heightsOf(writeTiff({ ...SURVEY, ...spec }), "", options)).map(Math.round);

    test.each([
        ["Uint8", 0, 255],
        ["Uint16", 0, 65535],
        ["Uint32", 0, 2 ** 32 - 1],
        ["Int16", 0, 32767],
        ["Int16", -32768, 32767],
        ["Float32", 0, 65535],
    ])("maps %s stretched from %d to %d", async (type, low, high) => {
        const samples = [0, 0.2, 0.6, 1].map((share) => Math.round(low + share * (high - low)));
        expect(await rounded({ type, samples, geoKeys: { [VERTICAL_SYSTEM]: 5703 } })).toEqual([100, 220, 460, 700]);
    });

    test("maps a piece of a stretched map, whatever its unit is called", async () => {
        const samples = [13107, 13107, 39321, 39321];
        expect(await rounded({ type: "Uint16", samples, ...band({ UNITTYPE: "DN" }) })).toEqual([220, 220, 460, 460]);
    });

    test.each<[string, Partial<TiffSpec>, number]>([
        ["Everest", { samples: [0, 5000, 8849, 7000] }, 8849],
        ["Olympus Mons", { samples: [0, 5000, 21229, 7000], geoKeys: { [MAJOR]: 3396190 } }, 21229],
        ["no-data at the top", { samples: [0, 65535, 900, 0], tags: { [NO_DATA]: "65535" } }, 900],
        ["centimetres", { samples: [0, 1, 60000, 2], ...band({ UNITTYPE: "cm" }) }, 600],
        ["a declared scale", { samples: [0, 1, 65535, 2], ...band({ SCALE: 0.2 }) }, 13107],
    ])("leaves measured heights alone: %s", async (_, spec, height) => {
        expect((await rounded({ type: "Uint16", ...spec }))[2]).toBe(height);
    });

    test("maps a stretched ASCII grid too, whose undeclared void stays a hole", async () => {
        const grid = "ncols 2 nrows 2 cellsize 10 0 13107 65535 -9999";
        expect(await heightsOf(grid, "", RANGE)).toEqual([100, 220, 700, NaN]);
    });

    const host = useNullScene();

    test("is reported as ignored where the values could be levels too", async () => {
        const warn = jest.spyOn(Logger, "Warn").mockImplementation(() => {});
        const plain = { soils: [{ name: "loam", albedo: Color3.Gray() }], soilTextureSize: 32 };
        await host.heightmap(writeTiff(SURVEY), RANGE, plain);
        await host.heightmap(writeTiff({ ...SURVEY, type: "Uint16" }), RANGE, plain);
        expect(warn.mock.calls).toEqual([[expect.stringMatching(/100 to 400.*maxHeight are ignored.*heightUnit/)]]);
        warn.mockRestore();
    });
});

test("unsigned 32 bits with no georeferencing are levels, unless they are small enough to be metres", async () => {
    const write = (samples) => writeTiff({ columns: 2, rows: 2, type: "Uint32", samples });
    expect(await heightsOf(write([0, 2 ** 30, 2 ** 31, 0]), "", { maxHeight: 600 })).toEqual([0, 150, 300, 0]);
    expect(await heightsOf(write([0, 2 ** 32 - 1, 0, 0]), "", { width: 100 })).toEqual([0, 15, 0, 0]);
    expect(await heightsOf(write([1, 2, 3, 890]))).toEqual([1, 2, 3, 890]);
});

test("heights that no ground has are refused, with options that settle them", async () => {
    const file = writeTiff({ ...SURVEY, type: "Int32", samples: [1, 2, 3, -(2 ** 31)] });
    expect(await refusal(file)).toMatch(/from -2147483648 to 3 m.*noData.*heightUnit/);
    expect(await heightsOf(file, "", { noData: -(2 ** 31) })).toEqual([1, 2, 3, NaN]);
});
