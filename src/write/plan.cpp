#include "write/plan.h"

#include <fmt/format.h>

#include "measure/iso_lines.h"
#include "render/false_colour.h"

namespace lambent {
namespace {

// In the drawing's pixels.
constexpr float page_width = 960, border = 40, heading_height = 96, footer_height = 64;
constexpr float longest_side = 720, key_left = 810, key_row = 22;
constexpr float overhang = 14;  // Walls are drawn this far beyond the points' cells.
constexpr float label_gap = 44, label_repeat = 320;

std::string xml_text(std::string_view text) {
  std::string safe;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char c = text.front();
    if (text.starts_with("\uFFFE") || text.starts_with("\uFFFF")) {  // Valid in UTF-8, but not in XML.
      safe += "\uFFFD";
      text.remove_prefix(2);
    } else if (c == '<' || c == '>' || c == '&') {
      safe += fmt::format("&#{};", int(c));
    } else {
      safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return safe;
}

std::string short_number(double value) { return fmt::format(fmt::runtime(value < 100 ? "{:.3g}" : "{:.0f}"), value); }

class Sheet {
 public:
  Sheet(const Scene& scene, const WorkPlane& plane)
      : scene_(scene),
        plane_(plane),
        spread_(illuminances_of(plane.readings)),
        levels_(iso_levels(spread_)),
        cell_(longest_side / float(std::max(plane.columns, plane.rows))),
        size_(Vec2(plane.columns, plane.rows) * cell_) {}

  float height() const {
    return heading_height + std::max(size_.y, key_row * float(levels_.size() + 2)) + footer_height;
  }

  std::string draw(float top) && {
    put(R"x(<g transform="translate({} {})">)x", border, top + heading_height);
    draw_heading();
    draw_bands();
    draw_walls();
    draw_iso_lines();
    draw_key();
    draw_scale();
    return std::move(svg_) + "</g>\n";
  }

 private:
  template <class... Values>
  void put(fmt::format_string<Values...> format, Values&&... values) {
    svg_ += fmt::format(format, std::forward<Values>(values)...) + '\n';
  }

  Vec2 on_page(Vec2 place) const { return ((place - plane_.corner) / plane_.spacing + 0.5F) * cell_; }

  std::string path_of(std::span<const Segment> segments) const {
    std::string path;
    for (const Segment& segment : segments) {
      const Vec2 from = on_page(segment[0]), to = on_page(segment[1]);
      path += fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", from.x, from.y, to.x, to.y);
    }
    return path;
  }

  std::size_t band_of(double value) const { return std::ranges::lower_bound(levels_, value) - levels_.begin(); }

  std::string colour_of(std::size_t band) const {
    const Srgb colour = false_colour((float(band) + 1) / (float(levels_.size()) + 1.2F));
    return fmt::format("#{:02x}{:02x}{:02x}", int(colour.x), int(colour.y), int(colour.z));
  }

  void draw_heading() {
    put(R"(<text y="-56" font-size="20" font-weight="bold">{}</text>)", xml_text(plane_.name));
    std::string figures =
        fmt::format("minimum {} lx, mean {} lx, maximum {} lx, uniformity {:.2f}", short_number(spread_.minimum),
                    short_number(spread_.mean), short_number(spread_.maximum), spread_.uniformity());
    if (!plane_.daylight_factors.empty())
      figures += fmt::format(", mean daylight factor {:.2f}%", Spread(plane_.daylight_factors).mean);
    put(R"(<text y="-32">{}</text>)", figures);
  }

  /// Each point's cell takes the colour of its band, so the colours show what was measured and nothing else.
  void draw_bands() {
    std::vector<std::string> paths(levels_.size() + 1);
    for (int row = 0; row < plane_.rows; ++row) {
      const auto band_at = [&](int column) {
        const Index sensor = plane_.cells[row * plane_.columns + column];
        return sensor == no_index ? paths.size() : band_of(plane_.readings[sensor].illuminance);
      };
      for (int first = 0, end = 0; first < plane_.columns; first = end) {
        const std::size_t band = band_at(first);
        while (end < plane_.columns && band_at(end) == band) ++end;
        if (band < paths.size()) paths[band] += fmt::format("M{0} {1}H{2}v1H{0}z", first, row, end);
      }
    }
    for (std::size_t band = 0; band < paths.size(); ++band)
      put(R"x(<path transform="scale({})" shape-rendering="crispEdges" fill="{}" d="{}"/>)x", cell_, colour_of(band),
          paths[band]);
  }

  void draw_walls() {
    const Vec2 frame = size_ + 2 * overhang;
    // Just before the plane, to miss the top of a table that it lies on.
    const Sensor& first = plane_.sensors[0];
    std::vector<Segment> walls = section_of(scene_, first.position.y + first.normal.y * plane_.spacing / 100);
    std::erase_if(walls, [&](const Segment& wall) {
      const Vec2 low = on_page(min(wall[0], wall[1])), high = on_page(max(wall[0], wall[1]));
      return std::min(high.x, high.y) < -overhang || std::max(low.x - size_.x, low.y - size_.y) > overhang;
    });
    put(R"(<svg x="{0}" y="{0}" width="{1}" height="{2}" viewBox="{0} {0} {1} {2}">)", -overhang, frame.x, frame.y);
    put(R"(<path class="walls" d="{}"/></svg>)", path_of(walls));
  }

  void draw_iso_lines() {
    std::vector<std::pair<Vec2, double>> labels;
    for (const double level : levels_) {
      const std::vector<Segment> line = iso_line(plane_, level);
      put(R"(<path class="iso" d="{}"><title>{:g} lx</title></path>)", path_of(line), level);
      for (std::size_t k = 0; k < line.size(); ++k) {
        const Vec2 place = on_page(line[(k + line.size() / 2) % line.size()][0]);
        const bool crowded = std::ranges::any_of(labels, [&](const auto& label) {
          return distance(label.first, place) < (label.second == level ? label_repeat : label_gap);
        });
        if (!crowded && place == clamp(place, Vec2(label_gap / 2), max(size_ - label_gap / 2, label_gap / 2)))
          labels.emplace_back(place, level);
      }
    }
    for (const auto& [place, level] : labels)
      put(R"(<text class="level" x="{:.1f}" y="{:.1f}">{:g}</text>)", place.x, place.y + 4, level);
  }

  void draw_key() {
    const float left = key_left - border;
    put(R"(<text x="{}" y="12">lx</text>)", left);
    for (std::size_t band = 0; band <= levels_.size(); ++band) {
      const float top = key_row * float(levels_.size() - band + 1);
      put(R"(<rect x="{}" y="{}" width="24" height="{}" fill="{}"/>)", left, top, key_row, colour_of(band));
      if (band < levels_.size()) put(R"(<text x="{}" y="{}">{:g}</text>)", left + 32, top + 5, levels_[band]);
    }
  }

  void draw_scale() {
    const float pixels_per_metre = cell_ / plane_.spacing;
    const float metres = std::pow(10.F, std::floor(std::log10(longest_side / 2 / pixels_per_metre)));
    const float length = metres * pixels_per_metre, y = size_.y + 2.5F * overhang;
    put(R"(<path class="walls" d="M0 {}v5h{}v-5"/>)", y - 5, length);
    put(R"(<text x="{}" y="{}">{:g} m; {} points, {:g} m apart</text>)", length + 10, y + 2, metres,
        plane_.sensors.size(), plane_.spacing);
  }

  const Scene& scene_;
  const WorkPlane& plane_;
  const Spread spread_;
  const std::vector<double> levels_;
  const float cell_;
  const Vec2 size_;
  std::string svg_;
};

}  // namespace

std::string plan_svg(const Scene& scene, std::span<const WorkPlane> planes) {
  std::string sheets;
  float height = 0;
  for (const WorkPlane& plane : planes) {
    Sheet sheet(scene, plane);
    const float top = height;
    height += sheet.height();
    sheets += std::move(sheet).draw(top);
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="14">
<style>
.walls {{ fill: none; stroke: #111; stroke-width: 2.5; stroke-linecap: round }}
.iso {{ fill: none; stroke: #fff; stroke-width: 1.6; stroke-linecap: round }}
.level {{ font-size: 12px; text-anchor: middle; stroke: #fff; stroke-width: 4; stroke-linejoin: round; paint-order: stroke }}
</style>
<rect width="100%" height="100%" fill="#fff"/>
{2}</svg>
)",
      page_width, height, sheets);
}

}  // namespace lambent
