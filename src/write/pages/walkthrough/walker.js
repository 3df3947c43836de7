import { clamp } from "../common/dom.js";
import { DOWN, UP, add, norm, subtract } from "./vec.js";

/** @typedef {import("./vec.js").Vec} Vec */

// Metres and seconds.
export const EYE_HEIGHT = 1.6;
const BODY_RADIUS = 0.2; // Passes a 0.5 m gap between furniture.
const STEP_HEIGHT = 0.4; // Two steep stair risers, and just lower than a seat.
const BODY_SPHERES = 4; // From above the step to the eye, close enough that no table top slips between them.
const FOOT_SPREAD = 0.08; // Bridges the gaps of open stairs.
const SETTLING_SECONDS = 0.12;
const SETTLED = 1e-3;
const MOST_PUSHES = 3; // A corner takes two.

/** A person who stands on floors, climbs stairs and slides along walls. */
export class Walker {
  /** The height of the floor underfoot; null after a jump to somewhere else. */
  floor = /** @type {number | null} */ (null);
  /** Whether the eye is still rising or sinking to its height. */
  settling = false;

  /** @param {import("./geometry.js").Geometry} geometry */
  constructor(geometry) {
    this.geometry = geometry;
  }

  /**
   * Where the eye is after trying to take a level stride.
   * @param {Vec} eye
   * @param {Vec} stride
   * @param {number} seconds
   */
  walk(eye, stride, seconds) {
    let floor = this.floor ?? this.floorBelow(eye) ?? eye[1] - EYE_HEIGHT;
    // Parts of half a radius cannot carry the body through a wall.
    const parts = Math.ceil(norm(stride) / (BODY_RADIUS / 2));
    for (let part = 0; part < parts; ++part) {
      const next = this.clearOfWalls(add(eye, stride, 1 / parts), floor);
      const moved = subtract(next, eye);
      if (this.geometry.cast(eye, moved, 1)) break;
      eye = next;
      // With nothing below, stay level rather than fall for ever.
      floor = this.floorBelow([eye[0], Math.min(floor + STEP_HEIGHT, eye[1]), eye[2]]) ?? floor;
    }
    this.floor = floor;

    const wanted = floor + EYE_HEIGHT - eye[1];
    const headroom = (this.geometry.cast(eye, UP, EYE_HEIGHT + BODY_RADIUS)?.distance ?? Infinity) - BODY_RADIUS;
    const rise = Math.min(wanted, Math.max(headroom, 0));
    this.settling = Math.abs(rise) > SETTLED;
    return add(eye, UP, this.settling ? rise * (1 - Math.exp(-seconds / SETTLING_SECONDS)) : rise);
  }

  /**
   * The height of the highest surface under the feet, or null.
   * @param {Vec} point
   */
  floorBelow(point) {
    const drops = [0, 1, 2].map((k) => {
      const angle = (k * 2 * Math.PI) / 3 + 0.3;
      const foot = add(point, [Math.cos(angle), 0, Math.sin(angle)], FOOT_SPREAD);
      return this.geometry.cast(foot, DOWN)?.distance ?? Infinity;
    });
    const drop = Math.min(...drops);
    return drop < Infinity ? point[1] - drop : null;
  }

  /**
   * @param {Vec} eye
   * @param {number} floor
   */
  clearOfWalls(eye, floor) {
    const knee = clamp(floor + STEP_HEIGHT + BODY_RADIUS, eye[1] - EYE_HEIGHT, eye[1]);
    for (let sphere = 0; sphere < BODY_SPHERES; ++sphere) {
      const height = knee + ((eye[1] - knee) * sphere) / (BODY_SPHERES - 1);
      for (let push = 0; push < MOST_PUSHES; ++push) {
        const centre = [eye[0], height, eye[2]];
        const touch = this.geometry.closest(centre, BODY_RADIUS - SETTLED);
        if (!touch) break;
        const [x, y, z] = subtract(centre, touch);
        const level = Math.hypot(x, z);
        if (level < SETTLED) break;
        eye = add(eye, [x, 0, z], Math.sqrt(BODY_RADIUS ** 2 - y * y) / level - 1);
      }
    }
    return eye;
  }
}
