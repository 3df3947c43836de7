#include "read/ply_header.h"

#include <fmt/format.h>

#include "read/wording.h"

namespace lambent {
namespace {

Scalar parse_type(const Text& text, std::string_view word) {
  constexpr std::array<std::string_view, 16> names{"char",  "uchar",  "short",   "ushort", "int",   "uint",
                                                   "float", "double", "int8",    "uint8",  "int16", "uint16",
                                                   "int32", "uint32", "float32", "float64"};
  const auto* found = std::ranges::find(names, lower_case(word));
  if (found == names.end())
    text.fail(word.data(), fmt::format("{} is not a type. {}", in_quotes(word), suggestion(word, names, "types")));
  return Scalar((found - names.begin()) % (names.size() / 2));
}

std::optional<std::endian> parse_format(const Text& text, std::string_view word) {
  const std::string name = lower_case(word);
  if (name == "binary_little_endian") return std::endian::little;
  if (name == "binary_big_endian") return std::endian::big;
  if (name != "ascii") text.fail(word.data(), "the format must be ascii, binary_little_endian or binary_big_endian.");
  return std::nullopt;
}

PlyProperty parse_property(const Text& text, std::string_view line) {
  std::string_view word = take_word(line);
  std::optional<Scalar> count_type;
  if (lower_case(word) == "list") {
    count_type = parse_type(text, take_word(line));
    word = take_word(line);
  }
  return {lower_case(take_word(line)), parse_type(text, word), count_type};
}

void check_length(const Text& text, const PlyHeader& header) {
  double least = 0;
  for (const PlyElement& element : header.elements) {
    for (const PlyProperty& property : element.properties)
      least +=
          double(element.count) * (header.order ? double(size_of(property.count_type.value_or(property.type))) : 2);
    if (least > double(header.body.size() + 1))
      text.fail(element.name.data(),
                fmt::format("the file is too short to hold {} of {}. It may be cut short; export it again.",
                            element.count, in_quotes(element.name)));
  }
}

}  // namespace

PlyHeader parse_ply_header(const Text& text) {
  std::string_view rest = text.view();
  if (lower_case(take_word(rest)) != "ply")
    text.fail(text.view().data(), "this is not a PLY file, which starts with \"ply\". Export it again.");
  const std::size_t first_end = std::min(rest.find_first_of("\r\n"), rest.size());
  const bool ends_in_cr = rest.substr(first_end).starts_with('\r') && !rest.substr(first_end).starts_with("\r\n");
  PlyHeader header;
  while (!rest.empty()) {
    std::string_view line = take_line(rest);
    const std::string keyword = lower_case(take_word(line));
    if (keyword == "format") {
      header.order = parse_format(text, take_word(line));
    } else if (keyword == "comment" && lower_case(take_word(line)) == "texturefile") {
      header.texture_files.emplace_back(trimmed(line));
    } else if (keyword == "element") {
      const std::string_view name = take_word(line);
      const auto count = parse_number<std::size_t>(take_word(line));
      if (!count) text.fail(name.data(), "an element needs a name and a count, as in \"element vertex 8\".");
      header.elements.push_back({name, *count});
    } else if (keyword == "property") {
      if (header.elements.empty())
        text.fail(line.data(), "a property comes before any element. Export the file again.");
      header.elements.back().properties.push_back(parse_property(text, line));
    } else if (keyword == "end_header") {
      // After a lone CR, a byte that looks like LF is data.
      header.body = {ends_in_cr ? std::min(line.end() + 1, rest.begin()) : rest.begin(), rest.end()};
      check_length(text, header);
      return header;
    }
  }
  text.fail(rest.data(), "the header has no end_header. The file may be cut short; export it again.");
}

}  // namespace lambent
