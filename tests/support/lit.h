#pragma once

#include "read/read.h"
#include "transport/direct.h"
#include "transport/path_tracer.h"

namespace lambent {

/// A scene that is ready for rays. Points are the scene file's.
struct Lit {
  Scene scene;
  Surface surface = triangulate(scene);
  Tracer tracer{scene, surface, BuildEffort::quick};
  Transport transport{tracer};

  explicit Lit(Scene made) : scene(std::move(made)) {}
  explicit Lit(const std::string& json) : scene(parse_scene(json, "test.json")) {}

  Receiver facing_up(Vec3d point) const { return {point - scene.origin, {0, 1, 0}}; }

  Rgb direct(const Receiver& receiver, float tolerance) const {
    const DirectQuery query{receiver, tolerance, 0};
    Rgb irradiance(0);
    direct_irradiance(transport, {&query, 1}, 1, {&irradiance, 1});
    return irradiance;
  }
  float direct(Vec3 point) const { return direct(facing_up(point), 0.0005F).x; }
  double traced(Vec3 point) const {
    Random random(1);
    return trace_irradiance(transport, facing_up(point), 100000, {1, 0, 0}, random).value;
  }
};

/// The mean and the standard deviation of `draw(random)` over so many seeds.
struct Scatter {
  double mean = 0, deviation = 0;
  double margin = 0;  // Four standard errors of the mean.

  template <class Draw>
  Scatter(int seeds, const Draw& draw) {
    std::vector<double> values;
    for (int seed = 0; seed < seeds; ++seed) {
      Random random(seed);
      mean += values.emplace_back(draw(random)) / seeds;
    }
    for (const double value : values) deviation += std::pow(value - mean, 2) / (seeds - 1);
    deviation = std::sqrt(deviation);
    margin = 4 * deviation / std::sqrt(seeds);
  }
};

}  // namespace lambent
