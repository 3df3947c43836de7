#include "radiosity/form_factors.h"

#include <numeric>

#include "core/parallel.h"
#include "transport/tuning.h"

namespace lambent {

FormFactors::FormFactors(const Walks& walks, float trust)
    : cells(walks, Index(tuned::cell_visits)),
      walks_(walks),
      trust_(trust),
      entries_(walks.visits.size()),
      starts_(cells.size() + 1),
      row_weights_(cells.size()),
      counts_(cells.size()) {
  const auto& visits = walks.visits;
  parallel_for(visits.size(), 8192, [&](Index k) {
    const CellId cell = cells.find(visits[k].cluster, visits[k].position);
    const bool is_far = visits[k].distance >= tuned::sample_widths * cells.widths[cell];
    entries_[k] = {cell, 0, visits[k].weight > 0 && is_far};
  });
  for (Index k = 0; k < visits.size(); ++k) {
    Entry& entry = entries_[k];
    if (!entry.is_sample) continue;
    entry.link = starts_[Index(entry.cell) + 1]++;
    row_weights_[entry.cell] += visits[k].weight;
    counts_[entry.cell] += square(visits[k].weight);
  }
  for (Index k = 0; k < counts_.size(); ++k)
    if (float& count = counts_[CellId(k)]; count > 0) count = square(row_weights_[CellId(k)]) / count;
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  links_.resize(starts_.back());
  parallel_for(visits.size(), 8192, [&](Index k) {
    const Entry entry = entries_[k];
    if (!entry.is_sample) return;
    const Link link = follow(k, [](Index, Rgb) {});
    links_[starts_[Index(entry.cell)] + entry.link] = {link.to,
                                                       link.factor * (visits[k].weight / row_weights_[entry.cell])};
  });
  damp_runaway_rows();
}

// No surface gives more light than it gets, so F^k times a field of ones is at most 1. Where the noise in a few rows
// that feed each other takes it well above that, they would swamp the solution.
void FormFactors::damp_runaway_rows() {
  constexpr int steps = 6;
  constexpr float highest = 1.25F, damped_sum = 0.8F;
  CellValues gain(cells.size(), Rgb(1));
  for (int step = 0; step < steps; ++step) gain = multiply(gain);
  parallel_for(cells.size(), 1024, [&](Index row) {
    if (max_component(gain[CellId(row)]) <= highest) return;
    const std::span<Link> links(links_.data() + starts_[row], samples(CellId(row)));
    Rgb total(0);
    for (const Link& link : links) total += link.factor;
    for (Link& link : links) link.factor *= std::min(damped_sum / max_component(total), 1.F);
  });
}

float FormFactors::trusted_from(CellId cell, float count) const {
  if (count < 0.5F) return infinity;
  return trust_ * cells.widths[cell] *
         std::max({tuned::near_widths, std::sqrt(tuned::noisy_samples / count), tuned::scant_samples / count});
}

/// The link from a visit that went on. `pass(visit, throughput)` is called for each visit on the way to it.
template <class Pass>
FormFactors::Link FormFactors::follow(Index visit, const Pass& pass) const {
  const auto& visits = walks_.visits;
  // Rows of a few samples could feed each other more light than they get, so none links to another.
  const float fewest = counts_[entries_[visit].cell] < tuned::stable_samples ? tuned::stable_samples : 0;
  for (Rgb throughput(visits[visit].survival); visits[visit].to_next != 0; pass(visit, throughput)) {
    visit += visits[visit].to_next;
    throughput *= visits[visit].throughput;
    // Whether a cell is trusted must not depend on the visit's own roulette, so it leaves itself out of the count.
    const Entry entry = entries_[visit];
    const float count = counts_[entry.cell] - float(entry.is_sample);
    if (count >= fewest && visits[visit].distance >= tuned::link_trust * trusted_from(entry.cell, count))
      return {entry.cell, throughput};
  }
  return {entries_[visit].cell, Rgb(0)};
}

Rgb FormFactors::light_along(Index visit, std::span<const Rgb> visit_light) const {
  Rgb light = walks_.visits[visit].survival * visit_light[visit];
  follow(visit, [&](Index passed, Rgb throughput) { light += throughput * visit_light[passed]; });
  return light;
}

/// `term(visit)` times its share of its row, in the order of the links.
template <class Term>
std::vector<Rgb> FormFactors::link_terms(const Term& term) const {
  std::vector<Rgb> terms(links_.size());
  parallel_for(entries_.size(), 8192, [&](Index k) {
    const Entry entry = entries_[k];
    if (entry.is_sample)
      terms[starts_[Index(entry.cell)] + entry.link] = walks_.visits[k].weight / row_weights_[entry.cell] * term(k);
  });
  return terms;
}

CellValues FormFactors::sum_rows(std::span<const Rgb> terms) const {
  CellValues sums(cells.size());
  parallel_for(sums.size(), 1024, [&](Index k) {
    sums[CellId(k)] = std::accumulate(terms.begin() + starts_[k], terms.begin() + starts_[k + 1], Rgb(0));
  });
  return sums;
}

CellValues FormFactors::solve_winsorised(std::span<const Rgb> visit_light, int steps) const {
  const std::vector<Rgb> sources = link_terms([&](Index visit) { return light_along(visit, visit_light); });
  CellValues irradiance(cells.size(), Rgb(0)), next = irradiance;
  for (int step = 0; step < steps; ++step) {
    parallel_for(next.size(), 256, [&](Index row) {
      Rgb total(0);
      std::array<float, 3> largest{};
      for (Index k = starts_[row]; k < starts_[row + 1]; ++k) {
        const Rgb term = sources[k] + links_[k].factor * irradiance[links_[k].to];
        total += term;
        float size = sum(term);
        for (float& held : largest)
          if (size > held) std::swap(size, held);
      }
      const float cap = tuned::winsor_cap * largest[2],
                  excess = std::max(largest[0] - cap, 0.F) + std::max(largest[1] - cap, 0.F);
      next[CellId(row)] = total * std::max(1 - excess / (sum(total) + 1e-36F), 0.F);
    });
    std::swap(irradiance, next);
  }
  return irradiance;
}

CellValues FormFactors::source_terms(std::span<const Rgb> visit_light) const {
  return sum_rows(link_terms([&](Index visit) { return light_along(visit, visit_light); }));
}

CellValues FormFactors::multiply(const CellValues& values) const {
  CellValues product(cells.size());
  parallel_for(product.size(), 1024, [&](Index row) {
    Rgb total(0);
    for (Index k = starts_[row]; k < starts_[row + 1]; ++k) total += links_[k].factor * values[links_[k].to];
    product[CellId(row)] = total;
  });
  return product;
}

CellValues FormFactors::multiply_transposed(const CellValues& values) const {
  CellValues product(cells.size(), Rgb(0));
  for (Index row = 0; row < cells.size(); ++row)
    for (Index k = starts_[row]; k < starts_[row + 1]; ++k)
      product[links_[k].to] += links_[k].factor * values[CellId(row)];
  return product;
}

std::optional<FormFactors::Sample> FormFactors::sample_at(Index visit, std::span<const Rgb> visit_light,
                                                          const CellValues& irradiance) const {
  const Entry entry = entries_[visit];
  if (!entry.is_sample) return std::nullopt;
  Rgb light = walks_.visits[visit].survival * visit_light[visit];
  const Link link = follow(visit, [&](Index passed, Rgb throughput) { light += throughput * visit_light[passed]; });
  return Sample{entry.cell, walks_.visits[visit].weight / row_weights_[entry.cell],
                light + link.factor * irradiance[link.to]};
}

CellValues FormFactors::noise_terms(std::span<const Rgb> visit_light, const CellValues& irradiance, std::uint64_t seed,
                                    bool grey) const {
  return sum_rows(link_terms([&](Index visit) {
    const Rgb residual = sample_at(visit, visit_light, irradiance)->irradiance - irradiance[entries_[visit].cell];
    const std::uint64_t bits = hash_of(seed, visit);
    const auto sign = [bits](int bit) { return float(bits >> bit & 2) - 1; };
    return grey ? luminance(residual) * Rgb(sign(0), sign(1), sign(2)) : sign(0) * residual;
  }));
}

}  // namespace lambent
