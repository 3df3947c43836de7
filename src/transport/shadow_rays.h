#pragma once

#include <utility>

#include "transport/lights.h"

namespace lambent {

/// Collects shadow rays into packets, and calls `arrive(tag, irradiance, tint)` for each one that gets through.
template <class Tag, class Arrive>
class ShadowRays {
 public:
  ShadowRays(const Tracer& tracer, Coherence coherence, Arrive arrive)
      : tracer_(tracer), coherence_(coherence), arrive_(std::move(arrive)) {}

  void add(const LightSample& sample, Tag tag) {
    if (!(sum(sample.irradiance) > 0)) return;
    rays_[count_] = sample.ray;
    irradiances_[count_] = sample.irradiance;
    tags_[count_] = tag;
    if (++count_ == packet_size) flush();
  }

  void flush() {
    const std::span<const Ray> rays(rays_.data(), std::exchange(count_, 0));
    const std::uint32_t blocked = tracer_.blocked(rays, coherence_);
    for (std::size_t k = 0; k < rays.size(); ++k)
      if ((blocked >> k & 1) == 0) arrive_(tags_[k], irradiances_[k], tracer_.transmittance(rays[k], rays[k].reach));
  }

 private:
  const Tracer& tracer_;
  Coherence coherence_;
  Arrive arrive_;
  std::array<Ray, packet_size> rays_;
  std::array<Rgb, packet_size> irradiances_;
  std::array<Tag, packet_size> tags_;
  std::size_t count_ = 0;
};

template <class Tag, class Arrive>
ShadowRays<Tag, Arrive> shadow_rays(const Tracer& tracer, Coherence coherence, Arrive arrive) {
  return {tracer, coherence, std::move(arrive)};
}

}  // namespace lambent
