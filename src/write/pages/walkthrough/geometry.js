import { clamp } from "../common/dom.js";
import { add, cross, dot, norm, subtract, vecAt } from "./vec.js";

/**
 * @typedef {import("./vec.js").Vec} Vec
 * @typedef {{triangle: number, distance: number, u: number, v: number}} Hit
 */

const BRANCHING = 8;

/**
 * Ray and sphere queries. Triangles arrive with neighbours close together, so boxes round runs of them, and round runs
 * of those boxes, make a hierarchy with no sorting.
 */
export class Geometry {
  /**
   * @param {Float32Array} positions
   * @param {Uint32Array} indices
   */
  constructor(positions, indices) {
    this.positions = positions;
    this.indices = indices;
    /** Six numbers a box: the low corner and the high one. The last level is one box. */
    this.levels = [boxesRound(indices.length, 3 * BRANCHING, (i, axis) => positions[3 * indices[i] + axis])];
    for (let below = this.levels[0]; below.length > 6; below = this.levels[this.levels.length - 1]) {
      const corners = below;
      this.levels.push(boxesRound(corners.length / 3, 2 * BRANCHING, (i, axis) => corners[3 * i + axis]));
    }
    const root = this.levels[this.levels.length - 1];
    this.low = vecAt(root, 0);
    this.high = vecAt(root, 1);
  }

  /** @param {number} triangle */
  corners(triangle) {
    return [0, 1, 2].map((k) => vecAt(this.positions, this.indices[3 * triangle + k]));
  }

  /**
   * @param {(boxes: Float32Array, at: number) => boolean} enters
   * @param {(triangle: number) => void} visit
   */
  search(enters, visit, level = this.levels.length - 1, box = 0) {
    if (!enters(this.levels[level], 6 * box)) return;
    const end = Math.min(
      (box + 1) * BRANCHING,
      level > 0 ? this.levels[level - 1].length / 6 : this.indices.length / 3,
    );
    for (let child = box * BRANCHING; child < end; ++child) {
      if (level > 0) this.search(enters, visit, level - 1, child);
      else visit(child);
    }
  }

  /**
   * The first triangle along a ray that faces it (Möller and Trumbore, 1997).
   * @param {Vec} origin
   * @param {Vec} direction
   */
  cast(origin, direction, reach = Infinity, triangleLimit = Infinity) {
    let hit = /** @type {Hit | null} */ (null);
    const inverse = direction.map((part) => 1 / (part || 1e-20));
    this.search(
      (boxes, at) => {
        let entry = 0;
        let exit = reach;
        for (let axis = 0; axis < 3; ++axis) {
          const low = (boxes[at + axis] - origin[axis]) * inverse[axis];
          const high = (boxes[at + 3 + axis] - origin[axis]) * inverse[axis];
          entry = Math.max(entry, Math.min(low, high));
          exit = Math.min(exit, Math.max(low, high));
        }
        return entry <= exit;
      },
      (triangle) => {
        if (triangle >= triangleLimit) return;
        const [a, b, c] = this.corners(triangle);
        const [ab, ac, offset] = [subtract(b, a), subtract(c, a), subtract(origin, a)];
        const [p, q] = [cross(direction, ac), cross(offset, ab)];
        const facing = dot(ab, p);
        const [u, v, distance] = [dot(offset, p) / facing, dot(direction, q) / facing, dot(ac, q) / facing];
        if (!(facing > 0 && u >= 0 && v >= 0 && u + v <= 1 && distance > 0 && distance < reach)) return;
        reach = distance;
        hit = { triangle, distance, u, v };
      },
    );
    return hit;
  }

  /**
   * The closest point of any triangle, if one is within `radius`.
   * @param {Vec} centre
   * @param {number} radius
   */
  closest(centre, radius) {
    let found = /** @type {Vec | null} */ (null);
    this.search(
      (boxes, at) => {
        let squared = 0;
        for (let axis = 0; axis < 3; ++axis)
          squared += (clamp(centre[axis], boxes[at + axis], boxes[at + 3 + axis]) - centre[axis]) ** 2;
        return squared < radius * radius;
      },
      (triangle) => {
        for (const point of closestCandidates(centre, this.corners(triangle))) {
          const distance = norm(subtract(point, centre));
          if (distance < radius) [found, radius] = [point, distance];
        }
      },
    );
    return found;
  }
}

/**
 * The foot of the perpendicular if it lies in the triangle, or else the closest point of each edge.
 * @param {Vec} point
 * @param {Vec[]} corners
 */
function closestCandidates(point, corners) {
  const edges = corners.map((corner, k) => subtract(corners[(k + 1) % 3], corner));
  const offsets = corners.map((corner) => subtract(point, corner));
  const normal = cross(edges[0], edges[1]);
  if (edges.every((edge, k) => dot(cross(edge, offsets[k]), normal) > 0))
    return [add(point, normal, -dot(offsets[0], normal) / dot(normal, normal))];
  return edges.map((edge, k) => add(corners[k], edge, clamp(dot(offsets[k], edge) / dot(edge, edge), 0, 1)));
}

/**
 * A box round each run of points.
 * @param {number} points
 * @param {number} run
 * @param {(point: number, axis: number) => number} coordinate
 */
function boxesRound(points, run, coordinate) {
  const boxes = new Float32Array(6 * Math.max(Math.ceil(points / run), 1));
  for (let first = 0, at = 0; first < points; first += run, at += 6) {
    for (let axis = 0; axis < 3; ++axis) {
      let low = Infinity;
      let high = -Infinity;
      for (let i = first; i < Math.min(first + run, points); ++i) {
        const value = coordinate(i, axis);
        low = Math.min(low, value);
        high = Math.max(high, value);
      }
      boxes[at + axis] = low;
      boxes[at + 3 + axis] = high;
    }
  }
  return boxes;
}
