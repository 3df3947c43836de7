import { clamp } from "../common/dom.js";
import { DOWN, UP, add, norm, scaled, subtract } from "./vec.js";
import { EYE_HEIGHT, Walker } from "./walker.js";

/**
 * @typedef {import("./vec.js").Vec} Vec
 * @typedef {{right: number, up: number, ahead: number, turn: number, fast: boolean}} Intent Each from -1 to 1.
 */

const WALK_SPEED = 1.5; // Metres a second.
const RUN_FACTOR = 3;
const TURN_SPEED = 1.6; // Radians a second.
const FLY_SPEED = 0.5; // Of the distance in view, each second.
const ORBIT_RADIANS_PER_HEIGHT = 4;
const NEAR_PER_DISTANCE = 0.01;
const FARTHEST_WALKING_NEAR = 0.08; // Keeps the near plane's corners inside the body.

/** Moves a view by walking, flying or orbiting. */
export class Motion {
  /** How far away the things in view are. It sets the centre of an orbit, the speed of flight and the near plane. */
  distance = 1;

  /**
   * @param {import("./view.js").View} view
   * @param {import("./geometry.js").Geometry} geometry
   */
  constructor(view, geometry) {
    this.view = view;
    this.geometry = geometry;
    this.walker = new Walker(geometry);
    this.size = norm(subtract(geometry.high, geometry.low)) || 1;
  }

  /** Call it after the view has jumped or changed its mode. */
  arrive() {
    const { view, geometry } = this;
    const toCentre = subtract(scaled(add(geometry.low, geometry.high), 0.5), view.position);
    this.distance = geometry.cast(view.position, view.axes()[2])?.distance ?? (norm(toCentre) || this.size);
    this.walker.floor = null;
    this.walker.settling = false;
  }

  /** Whether the view is one that a person could have, standing in a place large enough to walk about. */
  canStand() {
    return this.size > 3 * EYE_HEIGHT && this.geometry.cast(this.view.position, DOWN, 2 * EYE_HEIGHT) !== null;
  }

  near() {
    const near = this.distance * NEAR_PER_DISTANCE;
    return this.view.mode === "walk" ? Math.min(near, FARTHEST_WALKING_NEAR) : near;
  }

  /**
   * Returns whether the view moved.
   * @param {Intent} intent
   * @param {number} seconds
   */
  advance({ right, up, ahead, turn, fast }, seconds) {
    if (!right && !up && !ahead && !turn && !this.walker.settling) return false;
    const { view } = this;
    const step = (seconds * (fast ? RUN_FACTOR : 1)) / Math.max(Math.hypot(right, ahead), 1);
    if (view.mode === "orbit") {
      this.orbit(-(right + turn) * TURN_SPEED * step, -up * TURN_SPEED * step);
      this.zoom(2 ** (ahead * step));
    } else {
      if (turn) view.turn(turn * TURN_SPEED * seconds, 0);
      if (view.mode === "walk") this.stride(right * WALK_SPEED * step, ahead * WALK_SPEED * step, seconds);
      else this.glide(scaled([right, up, ahead], FLY_SPEED * this.reach() * step));
    }
    return true;
  }

  /**
   * @param {number} right In heights of the view.
   * @param {number} down
   * @param {boolean} second
   */
  drag(right, down, second) {
    const { view } = this;
    const span = 2 * Math.tan(view.fov / 2);
    if (second && view.mode !== "walk") this.glide(scaled([-right, down, 0], span * this.distance));
    else if (view.mode === "orbit") this.orbit(right * ORBIT_RADIANS_PER_HEIGHT, -down * ORBIT_RADIANS_PER_HEIGHT);
    else view.turn(-right * span, down * span);
  }

  /** @param {number} factor Above 1 is closer. */
  zoom(factor) {
    if (this.view.mode === "walk") return this.stride(0, Math.log2(factor) * WALK_SPEED, 0);
    if (this.view.mode === "fly") return this.glide([0, 0, Math.log2(factor) * FLY_SPEED * this.reach()]);
    const distance = clamp(this.distance / factor, this.size * 1e-5, Math.max(this.size * 20, this.distance));
    this.glide([0, 0, this.distance - distance]);
    this.distance = distance;
  }

  /** The length that flight is paced by: a view that starts close to a wall must not crawl. */
  reach() {
    return Math.max(this.distance, Math.min(this.size / 4, 2 * EYE_HEIGHT));
  }

  /** @param {Vec} offset To the right, up and ahead. */
  glide([right, up, ahead]) {
    const { view } = this;
    const axes = view.axes();
    view.position = add(
      add(add(view.position, axes[0], right), view.mode === "fly" ? UP : axes[1], up),
      axes[2],
      ahead,
    );
  }

  /**
   * @param {number} right
   * @param {number} ahead
   * @param {number} seconds
   */
  stride(right, ahead, seconds) {
    const [sin, cos] = [Math.sin(this.view.yaw), Math.cos(this.view.yaw)];
    const stride = [right * cos + ahead * sin, 0, right * sin - ahead * cos];
    this.view.position = this.walker.walk(this.view.position, stride, seconds);
  }

  /**
   * @param {number} right
   * @param {number} up
   */
  orbit(right, up) {
    this.glide([0, 0, this.distance]);
    this.view.turn(right, up);
    this.glide([0, 0, -this.distance]);
  }
}
