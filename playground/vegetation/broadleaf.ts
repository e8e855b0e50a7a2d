import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { hsl } from "./pen.js";
import { heading, randomFrom, type Vertex } from "./shape.js";
import { card, limb, type Lighting, type Species } from "./tree.js";

const FORK = new Vector3(0.15, 2.1, 0.1);
const CROWN = new Vector3(0, 5.4, 0);
const CROWN_RADIUS = 5;
const BOUGHS = 15;
const GOLDEN_ANGLE = 2.39996;

/** An oak: a short trunk, and a ball of leaves at the end of each bough. */
export const BROADLEAF: Species = {
    name: "broadleaf",
    fringe: [88, 110, 58],

    paintSpray(pen, between) {
        for (let twig = 0; twig < 17; twig++) {
            const angle = twig * GOLDEN_ANGLE;
            const reach = 0.37 * Math.sqrt(1 - twig / 17);
            const tip = [0.5 + reach * Math.cos(angle), 0.5 + reach * Math.sin(angle)];
            pen.line([63, 58, 42], 0.006, [0.5, 0.35], tip);
            for (let leaf = 0; leaf < 19; leaf++) {
                const color = hsl(between(74, 98), between(27, 37), between(22, 38) + 0.5 * leaf);
                const center = [tip[0] + between(-0.09, 0.09), tip[1] + between(-0.09, 0.09)];
                pen.ellipse(color, center, [0.026, 0.013], between(0, 3));
            }
        }
    },

    grow(between, isDetailed) {
        const quads: Vertex[][] = limb(new Vector3(0, -1, 0), FORK, [0.48, 0.28], isDetailed ? 8 : 4);
        for (let bough = 0; bough < BOUGHS; bough++) {
            const out = heading(bough * GOLDEN_ANGLE, Math.asin(1 - (1.42 * bough) / BOUGHS));
            const ball = CROWN.add(out.scale(between(2.3, 4.7)));
            const radius = between(1.3, 1.9);
            const brightness = between(0.85, 1);
            const elbow = Vector3.Lerp(FORK, ball, 0.5).addInPlaceFromFloats(-0.3 * out.x, 0.5, -0.3 * out.z);
            if (isDetailed) quads.push(...limb(FORK, elbow, [0.2, 0.1], 4), ...limb(elbow, ball, [0.1, 0.02], 4));
            const light: Lighting = (position) => {
                const inCrown = position.subtract(CROWN).scale(1 / CROWN_RADIUS);
                const inBall = position.subtract(ball).scale(1 / radius);
                const shade = brightness * Math.min(0.46 + 0.45 * inCrown.length() + 0.16 * inCrown.y + 0.12 * inBall.y, 1);
                return { normal: inCrown.add(inBall.scale(0.45)).addInPlaceFromFloats(0, 0.55, 0), shade };
            };
            const scatter = randomFrom(bough + 2);
            const [sprays, size] = isDetailed ? [16, 2.4] : [6, 3.3];
            for (let spray = 0; spray < sprays; spray++) {
                const facing = heading(spray * GOLDEN_ANGLE + bough, Math.asin(0.95 - (1.7 * spray) / sprays));
                const across = facing.cross(heading(scatter(0, 6), scatter(-1, 1))).normalize();
                const along = facing
                    .cross(across)
                    .add(facing.scale(scatter(-0.6, 0.6)))
                    .normalize()
                    .scale(size);
                const middle = ball.add(facing.scale(radius * scatter(0.5, 0.9) * (isDetailed ? 1 : 0.7)));
                quads.push(card(middle.subtract(along.scale(0.5)), along, across.scale(size), light));
            }
        }
        return quads;
    },
};
