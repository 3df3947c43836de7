#include "measure/correction.h"

namespace lambent {
namespace {

// What a site costs in rays of a gather, which are more coherent.
constexpr double site_rays = 450;
// A gather's rays go as its variance to minus this power.
constexpr double gather_power = 0.75;
// Nobody knows beforehand where a price will end, so from round to round it changes by no more than these factors. It
// rises by at least the last while the variance is too high.
constexpr double price_fall = 0.5, price_rise = 3, least_rise = 1.3;

// A family's noise is known once it has this many sites.
constexpr double telling_sites = 16;
// Whatever is expected of its strata, a point's view holds about this many sites.
constexpr double spot_checks = 8;
// About this share of the points that are still to come will gather, and lean on the same families.
constexpr double heirs_share = 0.2;
// The work ends with a round that adds less than this share to the sites.
constexpr double last_round_share = 0.03;

/// The sites that a viewer's gather would save for each unit of variance more, if the correction took `taken` of it.
double fair_price(const Viewer& viewer, double taken) {
  const double left = std::max(1 - taken / viewer.variance, 0.);
  return gather_power * viewer.gather_rays / site_rays / viewer.variance / std::pow(left, 1 + gather_power);
}

/// The sites that it pays to add to an estimate, which is as good as `noise / variance` of them already. `worth` is the
/// price of a unit of its variance, in sites of its own cost.
double sites_lacking(double worth, double noise, double variance) {
  return std::max(std::sqrt(worth * noise) - noise / variance, 0.);
}

/// Each viewer has a price, in sites, that it would pay for a unit less variance. A stratum gets sites until the next
/// would cost more than it is worth to all its viewers together.
class Market {
 public:
  Market(const Strata& strata, std::span<const Viewer> viewers, double site_limit, std::size_t points_left)
      : strata_(strata),
        viewers_(viewers),
        site_limit_(site_limit),
        heirs_(heirs_share * double(points_left) / double(viewers.size())) {
    for (const Viewer& viewer : viewers)
      prices_.push_back(viewer.sights.places.empty() ? 0 : fair_price(viewer, 0) / price_rise);
  }

  /// Returns whether any viewer's variance is still too high.
  bool set_prices() {
    const std::vector<double> worths = stratum_worths();
    bool is_wanting = false;
    for (std::size_t k = 0; k < viewers_.size(); ++k) {
      double& price = prices_[k];
      if (price == 0) continue;
      const double taken = strata_.views[k].correction.variance, allowed = viewers_[k].variance;
      const bool is_short = !(taken <= most_correction_share * allowed);
      if (is_short && (price * allowed > 2 * site_limit_ || own_sites(k, worths) > site_limit_ * allowed)) {
        price = 0;
        continue;
      }
      const double fair = fair_price(viewers_[k], taken);
      price *= std::min(price_rise, std::max(is_short ? least_rise : price_fall, std::sqrt(fair / price)));
      is_wanting = is_wanting || is_short;
    }
    return is_wanting;
  }

  std::vector<ByTerm<Index>> plan_sites(Random& random) const {
    const std::vector<double> worths = stratum_worths();
    std::vector<ByTerm<double>> family_worths(strata_.kins.size());
    for (std::size_t k = 0; k < viewers_.size(); ++k) {
      if (prices_[k] == 0) continue;

      const double price = prices_[k] + (viewers_[k].gloom == 0 ? heirs_ * fair_price(viewers_[k], 0) : 0);
      strata_.for_each_family(strata_.views[k], [&](Index kin, int term, double illuminance) {
        family_worths[kin][term] += price * illuminance * illuminance;
      });
    }
    std::vector<ByTerm<Index>> counts(strata_.strata.size());
    for (std::size_t k = 0; k < strata_.kins.size(); ++k)
      for (int term = 0; term < residual_terms; ++term)
        plan_family(strata_.kins[k], term, worths, family_worths[k][term], counts, random);
    return counts;
  }

 private:
  /// What all viewers together would pay for a unit less variance in each stratum.
  std::vector<double> stratum_worths() const {
    std::vector<double> worths(strata_.strata.size());
    for (std::size_t k = 0; k < viewers_.size(); ++k)
      for (const auto [stratum, illuminance] : strata_.views[k].shares)
        worths[stratum] += prices_[k] * std::pow(illuminance, 2);
    return worths;
  }

  /// The viewer's own share of the sites that it would take for unit variance, in the families whose noise is known.
  double own_sites(std::size_t viewer, std::span<const double> worths) const {
    double root = 0;
    for (const auto [index, illuminance] : strata_.views[viewer].shares) {
      const Strata::Stratum& stratum = strata_.strata[index];
      const double share = prices_[viewer] * std::pow(illuminance, 2) / (worths[index] + 1e-300);
      for (int term = 0; term < residual_terms; ++term)
        if (const Moments& costs = strata_.kins[stratum.kin].record->costs[term]; costs.count >= telling_sites)
          root += illuminance * std::sqrt(share * stratum.belief[term].noise * costs.mean());
    }
    return root * root;
  }

  /// Sites for the strata's own sakes, and then for their family's mean. Neither grows by more than it could foresee.
  void plan_family(const Strata::Kin& kin, int term, std::span<const double> worths, double family_worth,
                   std::span<ByTerm<Index>> counts, Random& random) const {
    // The first term is cheap, and often shows that a viewer must give up.
    if (term > 0 && kin.record->costs[0].count == 0) return;
    const Moments& costs = kin.record->costs[term];
    const double cost = (costs.total + 1 + term) / (costs.count + 1);
    const auto leaning = [&](Index k) { return std::sqrt(worths[k]) * strata_.strata[k].belief[term].borrowed; };
    double planned = 0, all_leaning = 0;
    for (const Index k : kin.strata) {
      const Strata::Stratum& stratum = strata_.strata[k];
      const Belief& belief = stratum.belief[term];
      const double made = (*stratum.errors)[term].count;
      const double paying = std::min(sites_lacking(worths[k] / cost, belief.noise, belief.variance), 1.5 * made + 4);
      const double checks = term == 0 ? std::floor(spot_checks * stratum.largest_share + even_number(k, 0)) - made : 0;
      counts[k][term] = Index(std::max({costs.count < telling_sites ? 0 : std::round(paying), checks, 0.}));
      planned += counts[k][term];
      all_leaning += leaning(k);
    }
    const Family& family = kin.family[term];
    const double more =
        std::min(sites_lacking(family_worth / cost, family.noise, family.variance), 1.5 * costs.count + telling_sites) -
        planned;
    if (!(more >= 1)) return;
    double ahead = random.next();
    for (const Index k : kin.strata) {
      ahead += more * leaning(k) / all_leaning;
      counts[k][term] += Index(ahead);
      ahead -= std::floor(ahead);
    }
  }

  const Strata& strata_;
  std::span<const Viewer> viewers_;
  double site_limit_, heirs_;
  std::vector<double> prices_;  // 0 for a viewer that needs no correction or has given up.
};

}  // namespace

std::vector<Integral> measure_corrections(const Meter& meter, std::span<const Viewer> viewers, SiteRecords& records,
                                          double site_limit, std::size_t points_left,
                                          const std::function<void()>& between_rounds) {
  Strata strata(meter, viewers, records);
  Market market(strata, viewers, site_limit, points_left);
  Random random(records.seeds_used++, 97);
  auto sites = double(strata.add_sites(market.plan_sites(random)));
  for (;;) {
    between_rounds();
    const bool is_wanting = market.set_prices();
    const auto added = double(strata.add_sites(market.plan_sites(random)));
    if (!is_wanting && added <= last_round_share * sites) break;
    sites += added;
  }
  std::vector<Integral> corrections(viewers.size());
  std::ranges::transform(strata.views, corrections.begin(), &Strata::View::correction);
  return corrections;
}

}  // namespace lambent
