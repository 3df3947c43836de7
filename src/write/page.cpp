#include "write/page.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "render/false_colour.h"
#include "write/atomic_file.h"

namespace lambent {
namespace {

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  const auto byte = [&](std::size_t i) { return i < bytes.size() ? std::uint32_t(std::uint8_t(bytes[i])) : 0; };
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    const std::uint32_t bits = byte(i) << 16 | byte(i + 1) << 8 | byte(i + 2);
    for (std::size_t k = 0; k < 4 && i + k <= bytes.size(); ++k)
      text[i / 3 * 4 + k] = digits[bits >> (18 - 6 * k) & 63];
  }
  return text;
}

/// Only a "<" can end a script element, and JSON has them only inside strings.
std::string without_markup(std::string_view json) {
  std::string safe;
  for (const char letter : json) safe += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
  return safe;
}

}  // namespace

void write_page(const std::filesystem::path& path, std::string_view page, const nlohmann::json& data,
                std::span<const std::string> blocks) {
  const std::size_t slot = page.rfind("<!-- data -->");
  AtomicFile file(path);
  file.write(page.substr(0, slot));
  file.write(
      fmt::format("<script type=\"application/json\" id=\"data\">{}</script>\n", without_markup(json_text(data))));
  for (std::size_t k = 0; k < blocks.size(); ++k)
    file.write(fmt::format("<script type=\"text/plain\" id=\"block-{}\">{}</script>\n", k, base64(blocks[k])));
  file.write(page.substr(slot));
  file.commit();
}

nlohmann::json colour_scale_json() {
  constexpr int steps = 64;  // Enough that it does not matter in which colour space they are blended.
  nlohmann::json colours;
  for (int k = 0; k < steps; ++k) {
    const Srgb colour = false_colour((float(k) + 0.5F) / steps);
    colours.push_back({colour.r, colour.g, colour.b});
  }
  return colours;
}

std::string json_text(const nlohmann::json& value, int indent) {
  return value.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace lambent
