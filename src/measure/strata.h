#pragma once

#include <map>
#include <unordered_map>

#include "measure/family.h"
#include "measure/residual.h"

namespace lambent {

/// The stored light's error is the sum of two terms, `own_residual` and `reflected_residuals`.
constexpr int residual_terms = 2;
template <class Value>
using ByTerm = std::array<Value, residual_terms>;

/// A point whose gather is yet to be made.
struct Viewer {
  Receiver receiver;
  Sights sights;
  Index gloom = 0;         // From 0 to 7, as it is much darker than most. Only viewers of one gloom share strata.
  double variance = 0;     // Allowed to its gather and its correction together.
  double gather_rays = 0;  // What the gather would take if it had all of that.
};

/// Names a stratum, whose family is in the high bits.
using StratumKey = std::uint64_t;

/// All the sites that have been measured, which are kept from one set of viewers to the next.
struct SiteRecords {
  struct OfFamily {
    std::unordered_map<StratumKey, ByTerm<Moments>> errors;
    ByTerm<Moments> costs;
  };
  std::map<Index, OfFamily> families;
  std::uint64_t seeds_used = 0;
};

/// The places that some viewers see, in strata: those that face the same way, are about as bright, and lie within half
/// their distance from the viewer. Any viewer weighs such places about equally, so all can share their sites. A family
/// is the strata of about one size and brightness.
class Strata {
 public:
  struct Stratum {
    Index kin;
    ByTerm<Moments>* errors;
    std::vector<const Sighting*> places;  // Those that are not yet sites.
    float largest_share = 0;              // Of any viewer's places.
    Index largest_viewer = 0;
    ByTerm<Belief> belief{};
  };
  /// The part of a family that is seen.
  struct Kin {
    SiteRecords::OfFamily* record;
    std::vector<Index> strata;
    ByTerm<Family> family{};
  };
  struct View {
    struct Share {
      Index stratum;
      float illuminance;
    };
    std::vector<Share> shares;  // Those of a family are consecutive.
    float nearest = 0;          // Whatever is nearer counts as this far.
    Integral correction;
  };

  Strata(const Meter& meter, std::span<const Viewer> viewers, SiteRecords& records);
  ~Strata();

  /// Measures this many more sites in each stratum, or as many as it finds places for, and returns how many. All
  /// beliefs and corrections then take them in.
  std::size_t add_sites(std::span<const ByTerm<Index>> counts);

  /// Calls `visit(kin, term, illuminance)` with how much of a view leans on each family's mean.
  template <class Visit>
  void for_each_family(const View& view, const Visit& visit) const {
    ByTerm<double> leaning{};
    for (std::size_t k = 0; k < view.shares.size(); ++k) {
      const Stratum& stratum = strata[view.shares[k].stratum];
      const bool is_last = k + 1 == view.shares.size() || strata[view.shares[k + 1].stratum].kin != stratum.kin;
      for (int term = 0; term < residual_terms; ++term) {
        leaning[term] += view.shares[k].illuminance * stratum.belief[term].borrowed;
        if (is_last) visit(stratum.kin, term, leaning[term]);
      }
      if (is_last) leaning = {};
    }
  }

  std::vector<Stratum> strata;
  std::vector<Kin> kins;
  std::vector<View> views;  // One for each viewer.

 private:
  /// Sorted by stratum.
  using KeyedPlaces = std::vector<std::pair<StratumKey, const Sighting*>>;

  KeyedPlaces key_places(Index viewer, const Sights& sights) const;
  Index find_stratum(StratumKey key);
  void add_view(Index viewer, const KeyedPlaces& keyed);
  void find_places(std::span<const ByTerm<Index>> counts);
  void estimate();

  const Meter& meter_;
  std::span<const Viewer> viewers_;
  SiteRecords& records_;
  std::unordered_map<StratumKey, Index> stratum_index_;
  std::map<Index, Index> kin_index_;
  std::vector<Sights> later_sights_;
};

}  // namespace lambent
