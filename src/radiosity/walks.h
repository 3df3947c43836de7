#pragma once

#include <glm/ext/vector_int3_sized.hpp>

#include "transport/walker.h"

namespace lambent {

/// Whether to go on, given the share of the work that is done.
using KeepGoing = std::function<bool(float)>;

/// Random walks from the observers. They sample each row of the form-factor matrix as often, and from the same places,
/// as its light is looked at. A finer solve adds to them.
class Walks {
 public:
  /// A place that a walk reached, and how it got there.
  struct Visit {
    Vec3 position;
    ClusterId cluster;
    Rgb throughput;  // Takes the irradiance here to that at the visit before.
    float distance;  // From the visit before.
    float survival;  // Its chance of going on. Its light, and the next one's throughput, have been divided by it.
    float weight;    // As a sample of its cell, which is less where aimed rays crowd. It is 0 if the walk ended here.
    Index to_next;   // How far on the next visit is. It is 0 if there is none.
    glm::i8vec3 direction{0};  // In which it came, roughly.
  };

  /// The ray that left a visit.
  struct Departure {
    Index visit;
    Receiver from;
    Vec3 direction;
    float distance;
    Rgb sky;  // What it brought, if it met nothing.
  };

  /// The observers count equally, and must outlive it.
  Walks(const Transport& transport, std::span<const Receiver> observers)
      : transport(transport), observers_(observers) {}

  /// Walks until there are about `count` visits in all, and at least once. Any `departures` are added to.
  void extend_to(std::size_t count, const KeepGoing& keep_going, std::vector<Departure>* departures = nullptr);

  /// The visits at which walks start are in this cluster, which no ray can meet.
  ClusterId observers_cluster() const { return ClusterId(transport.cluster_bounds.size()); }

  const Transport& transport;
  std::vector<Visit> visits;
  /// The irradiance that each visit found from the lights and the sky. Nothing else here depends on them.
  std::vector<Rgb> light;
  std::uint64_t seed = 0;

 private:
  struct Batch;
  Batch walk(std::size_t first, bool records) const;

  std::span<const Receiver> observers_;
  std::size_t walks_ = 0;
};

}  // namespace lambent
