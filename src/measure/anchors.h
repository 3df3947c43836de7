#pragma once

#include <optional>

#include "core/box_tree.h"
#include "measure/meter.h"
#include "transport/receiver.h"

namespace lambent {

/// A point with a full gather of its own, which found some light.
struct Anchor {
  Receiver receiver;
  GatheredLight light;
};

class Anchors {
 public:
  explicit Anchors(std::vector<Anchor> anchors);

  /// The gathered light at another point, interpolated between anchors that lie in its plane and face its way. There
  /// is none if they are too few, or if something is so near the receiver that they might not notice it.
  std::optional<Estimate> fit(const Tracer& tracer, const Receiver& receiver, Random& random) const;

 private:
  std::vector<const Anchor*> nearest(const Receiver& receiver, float reach) const;

  std::vector<Anchor> anchors_;
  BoxTree tree_;
};

/// The receivers' indices in rounds. Each round is spread evenly, and about as large as all before it.
std::vector<std::vector<Index>> coarse_to_fine(std::span<const Receiver> receivers);

}  // namespace lambent
