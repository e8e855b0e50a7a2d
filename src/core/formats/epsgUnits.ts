// Units of length in the EPSG dataset, version 11.022. A GeoTIFF that names its coordinate system need not repeat the unit.
import { FOOT } from "./extent.js";

/**
 * By the unit's code: metres to it, and the projected and vertical systems that use it. "a-b" is all codes from a to b, and "a~b"
 * every other one, as most systems in feet follow a twin in metres.
 */
const UNITS: Partial<Record<number, [metres: number, systems: string]>> = {
    1025: [0.001, ""], // millimetre
    1033: [0.01, ""], // centimetre
    9001: [1, ""],
    // Foot
    9002: [
        FOOT,
        `2222-2224 2251-2253 2256 2265-2266 2269-2270 2273 2280-2282 2867-2869 2896-2898 2901 2909-2910 2913-2914 2921-2923
        2992~2994 3080 3359~3361 3479~3483 3588~3590 3593 3605 3634~3636 3644~3648 3656 3676 3679 3682 5588 5614 6128-6132
        6141 6391 6405~6409 6494~6496 6499 6515 6545~6547 6557~6561 6570 6785~6863 6868 6885~6887 7119-7127 8050-8051
        8065-8068 8228 8312~8348 8897 20050`,
    ],
    // US survey foot
    9003: [
        1200 / 3937,
        `2155 2194 2204 2225-2250 2254-2255 2257-2264 2267-2268 2271-2272 2274-2279 2283-2289 2870-2895 2899-2900 2902-2908
        2911-2912 2915-2920 2924-2930 2964-2968 3089~3091 3102 3363~3365 3404 3417-3438 3441-3446 3451-3459 3485~3487
        3490~3512 3515~3553 3560-3570 3582~3586 3598~3600 3608~3632 3640~3642 3650~3654 3658~3664 3668~3674 3677 3680 3683
        3686~3692 3696~3700 3728-3739 3753-3760 3991-3992 4217 4399-4413 4418-4433 4438-4439 4455-4457 5623-5625 5646
        5654-5655 5702 6200-6202 6358-6360 6411~6413 6416~6438 6441~6479 6484~6492 6501~6507 6510 6517~6543 6549~6555
        6563~6565 6568 6572~6578 6582~6590 6593~6609 6612~6618 6625-6627 6633 6880 6923~6925 6966 6997 7057-7070 7128~7132
        7258~7370 7587-7645 8035-8036 8052-8053 8091~8093 8096~8182 8177 8185 8189 8193~8197 8200~8210 8213 8216 8220
        8224~8226 8380~8384 8387 8518-8540 9748-9749 10481 10516 10622 23301-23333 26729~26813 26730~26802 26812 26847-26870
        32001-32058 32064-32067 32074-32077 32099 32164-32167 32664-32667`,
    ],
    9005: [0.3047972654, "2314 3407 5589 24100"], // Clarke's foot
    9014: [6 * FOOT, ""], // fathom
    9030: [1852, ""], // nautical mile
    9031: [1.0000135965, "29371-29385"], // German legal metre
    9036: [1000, "22300"], // kilometre
    9037: [0.9143917962, "5472"], // Clarke's yard
    9039: [0.2011661952, "2066 30200"], // Clarke's link
    9040: [0.9143984146, "27291-27292"], // British yard (Sears 1922)
    9041: [0.3047994715, "29872"], // British foot (Sears 1922)
    9042: [20.1167651216, "29871"], // British chain (Sears 1922)
    9062: [20.1167824944, "24571"], // British chain (Benoit 1895 B)
    9080: [0.3047995102, ""], // Indian foot
    9084: [0.9143985307, "24370-24374 24382"], // Indian yard
    9093: [1609.344, ""], // statute mile
    9094: [0.3047997102, "2136 2159-2160"], // Gold Coast foot
    9095: [0.3048007491, "5754"], // British foot (1936)
    9096: [3 * FOOT, ""], // yard
    9097: [66 * FOOT, ""], // chain
    9098: [0.201168, "3139-3140"], // link
    9301: [20.116756, "3167"], // British chain (Sears 1922 truncated)
};

/** The vertical systems whose axis points down, written as above. */
const DEPTH_SYSTEMS = `5336 5612 5614 5706 5715 5734 5739 5789 5831 5861-5867 5873 6357-6359 7976 8051 8053 8358 8378 8897 9287-9288
    9672`;

export function metresInUnit(code: number | undefined): number | undefined {
    return UNITS[code ?? 0]?.[0];
}

/** Undefined for a system in metres, as for one that is not known. */
export function metresInSystem(code: number | undefined): number | undefined {
    return Object.values(UNITS).find((unit) => holds(unit![1], code))?.[0];
}

/** Whether a vertical system counts downwards. */
export function isDepthSystem(code: number | undefined): boolean {
    return holds(DEPTH_SYSTEMS, code);
}

function holds(runs: string, code: number | undefined): boolean {
    if (!code) return false;
    return runs.split(/\s+/).some((run) => {
        const [first, last = first] = run.split(/[-~]/).map(Number);
        return code >= first && code <= last && !(run.includes("~") && (code - first) % 2 === 1);
    });
}
