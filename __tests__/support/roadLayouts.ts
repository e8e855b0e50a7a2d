// Layouts of roads that are hard to lay without a step. Each is a list of features.
import { path } from "./roads.js";

const road = (options, ...points) => ({ width: 8, ...options, points: path(...points) });
const heading = (degrees, length) => [length * Math.cos((degrees * Math.PI) / 180), length * Math.sin((degrees * Math.PI) / 180)];
const bend = (degrees, near) => [road({}, [-120, 0], ...(near ? [[-near, 0]] : []), [0, 0], ...(near ? [heading(degrees, near)] : []), heading(degrees, 120))]; // prettier-ignore
const main = road({}, [-140, 0], [140, 0]);
const curvedMain = road({}, [-120, -60], [-40, 0], [40, 0], [120, -60]);

// prettier-ignore
export const LAYOUTS = {
    "a bend of 45°": bend(45),
    "a bend of 90°": bend(90),
    "a bend of 135°": bend(135),
    "a sharp bend of 45°": bend(45, 3),
    "a sharp bend of 90°": bend(90, 3),
    "a sharp bend of 135°": bend(135, 3),
    "a road that doubles back": [road({}, [-100, 0], [60, 0], [-20, 1])],
    hairpins: [road({}, [-60, -110], [-50, 90], [-35, 105], [-20, 90], [-10, -90], [5, -105], [20, -90], [30, 110])],
    "tight hairpins": [road({}, [-30, -110], [-20, 90], [-14, 96], [-8, 90], [0, -90], [3, -94], [6, -90], [30, 110])],
    "stacked legs": [road({ width: 6 }, [0, -100], [0, 90], [5, 96], [10, 90], [10, -90], [18, -98], [26, -90], [26, 100])],
    zigzags: [road({}, [-60, -100], [-40, 100], [-20, -100], [0, 100], [20, -100])],
    "a loop": [road({}, [60, 0], [0, 70], [-60, 0], [0, -70], [60, 0])],
    "a road that crosses itself": [road({}, [-120, -20], [40, 0], [80, 50], [30, 80], [0, 40], [10, -110])],
    "a road that ends on itself": [road({}, [-120, 0], [0, 0], [60, 30], [30, 80], [-20, 40], [-20, 0])],
    "a road that ends against itself": [road({}, [-120, 0], [0, 0], [60, 30], [30, 110], [-20, 90], [-20, 6])],
    "a loop with a gap": [road({}, [60, 3], [0, 70], [-60, 0], [0, -70], [60, -3])],
    "a T": [main, road({}, [10, 0], [10, 120])],
    "a T at the edge": [main, road({}, [10, 120], [10, 4])],
    "an X": [main, road({}, [10, -120], [10, 120])],
    "a slanting X": [main, road({}, [-90, -80], [100, 90])],
    "a shallow X": [main, road({}, [-130, -22], [130, 25])],
    "a Y": [main, road({}, [0, 0], heading(35, 130))],
    "a shallow Y": [main, road({}, [-60, 0], [20, 8], [130, 60])],
    "ends that meet": [road({}, [-130, 0], [0, 0]), road({}, [0, 0], [130, 0])],
    "ends that meet at an angle": [road({}, [-130, 0], [0, 0]), road({}, heading(70, 120), [0, 0])],
    "a narrow, steep T": [main, road({ width: 4, maxGrade: 0.2 }, [10, 0], [60, 120])],
    "a wide, gentle T": [road({ width: 5, maxGrade: 0.12 }, [-140, 0], [140, 0]), road({ width: 12, maxGrade: 0.12 }, [10, 0], [30, 120])],
    "a T outside a bend": [curvedMain, road({}, [40, 0], [70, 120])],
    "a T inside a bend": [curvedMain, road({}, [40, 0], [10, -120])],
    "three roads that meet": [main, road({}, [0, 0], [30, 120]), road({}, [0, 0], [-60, 110]), road({}, [0, 0], [10, -120])],
    "roads side by side": [main, road({}, [-130, 13], [130, 13])],
    "roads that overlap lengthwise": [main, road({}, [-130, 6], [130, 7])],
    "a road to a site": [{ kind: "site", points: path([-25, -20], [25, -20], [25, 20], [-25, 20]) }, road({}, [-140, 30], [0, 0])],
    "a road through a site": [{ kind: "site", points: path([-25, -20], [25, -20], [0, 0], [25, 20], [-25, 20]) }, road({}, [-140, -50], [140, 60])],
};

export const GROUNDS = {
    "a slope along x": (x, z) => 100 + 0.3 * x + 0.02 * z,
    "a slope along z": (x, z) => 100 + 0.05 * x - 0.35 * z,
    "rough hills": (x, z) => 100 + 14 * Math.sin(x / 37 + 1) * Math.cos(z / 29) + 3 * Math.sin(x / 7 + z / 5) + Math.sin(x * z),
};
