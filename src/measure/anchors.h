#pragma once

#include <optional>

#include "core/box_tree.h"
#include "light/receiver.h"

namespace lambent {

/// A point with a full gather of its own, which found some light.
struct Anchor {
  Index point;
  Receiver receiver;
  double gathered, variance;  // Of the light from the sky and from reflection.
};

/// That light at another point, read off a cubic fitted to the logarithms at the anchors around it.
struct Fit {
  static constexpr std::size_t anchors = 28;
  struct Term {
    Index point;
    float weight;  // A small relative change at the anchor makes this share of it in the fit.
  };

  double gathered, variance;        // The variance includes the cubic's misfit.
  std::array<Term, anchors> terms;  // Nearest first.
};

class Anchors {
 public:
  explicit Anchors(std::vector<Anchor> anchors);

  /// From anchors that lie in the receiver's plane and face its way. There is none if they are too few, or if something
  /// is so near the receiver that they might not notice it.
  std::optional<Fit> fit(const Tracer& tracer, const Receiver& receiver, Random& random) const;

 private:
  std::vector<const Anchor*> nearest(const Receiver& receiver, float reach) const;

  std::vector<Anchor> anchors_;
  BoxTree tree_;
};

/// The receivers' indices in rounds. Each round is spread evenly, and about as large as all before it.
std::vector<std::vector<Index>> coarse_to_fine(std::span<const Receiver> receivers);

}  // namespace lambent
