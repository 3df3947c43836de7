#pragma once

#include <optional>

#include "core/box_tree.h"
#include "light/receiver.h"
#include "measure/cubature.h"

namespace lambent {

/// A point with a full gather of its own, which found some light.
struct Anchor {
  Receiver receiver;
  Integral light;       // From the sky and from reflection, as gathered.
  Integral correction;  // Its neighbours' corrections share most of their sites, and so of their error.
  float clear;          // The distance to the nearest surface that it saw.
};

class Anchors {
 public:
  explicit Anchors(std::vector<Anchor> anchors);

  /// The corrected light at another point, interpolated between anchors that lie in its plane and face its way. There
  /// is none if they are too few, or if something is so near the receiver that they might not notice it.
  std::optional<Integral> fit(const Tracer& tracer, const Receiver& receiver, Random& random) const;

 private:
  std::vector<const Anchor*> nearest(const Receiver& receiver, float reach) const;

  std::vector<Anchor> anchors_;
  BoxTree tree_;
};

/// The receivers' indices in rounds. Each round is spread evenly, and about as large as all before it.
std::vector<std::vector<Index>> coarse_to_fine(std::span<const Receiver> receivers);

}  // namespace lambent
