#include <fmt/format.h>

#include "core/parallel.h"
#include "read/model.h"
#include "read/mtl.h"
#include "read/statements.h"
#include "read/wording.h"

namespace lambent {
namespace {

constexpr std::size_t chunk_bytes = 1 << 19;

/// A corner's three indices, in the order in which a face gives them.
enum Kind : std::uint8_t { position, uv, normal };
constexpr std::array kind_names{"vertex", "texture coordinate", "normal"};
using Counts = std::array<std::size_t, 3>;

/// A statement that changes what the following faces belong to.
struct Switch {
  std::size_t face;
  std::string_view keyword, name;
};

/// Lines parsed on their own. Only when all are parsed is it known how many vertices came before.
struct Chunk {
  std::string_view text;
  std::vector<Vec3d> positions;
  std::vector<Rgb> colours;
  std::vector<Vec2> uvs;
  std::vector<Vec3> normals;
  std::vector<Index> face_ends;
  std::array<std::vector<Index>, 3> corners;   // Those of uvs and normals stop at the last corner that has one.
  std::array<std::vector<Index>, 3> relative;  // The corners whose index still counts from this chunk's start.
  std::vector<Switch> switches;
  bool has_curves = false;
  Counts first{};
  std::size_t first_face = 0, first_corner = 0;

  Counts counts() const { return {positions.size(), uvs.size(), normals.size()}; }
};

std::vector<Chunk> split_into_chunks(std::string_view text) {
  std::vector<Chunk> chunks;
  while (!text.empty()) {
    std::size_t end = text.find('\n', chunk_bytes);
    std::size_t checked = 0;  // A chunk cannot end on a line that a backslash continues.
    while (end != std::string_view::npos && trimmed(text.substr(checked, end - checked)).ends_with('\\')) {
      checked = end;
      end = text.find('\n', end + 1);
    }
    chunks.push_back({text.substr(0, end)});
    text.remove_prefix(chunks.back().text.size());
  }
  return chunks;
}

/// Calls `use(kind, index as written)` for each index of a corner such as 7, 7/2, 7//3 or 7/2/3.
template <class Use>
void parse_corner(const Text& text, std::string_view word, const Use& use) {
  const char* at = word.data();
  const char* end = at + word.size();
  for (const Kind kind : {position, uv, normal}) {
    if (kind == position || *at != '/') {
      std::int32_t index = 0;
      at = std::from_chars(at, end, index).ptr;
      if (index == 0) break;
      use(kind, index);
    }
    if (at == end || (*at == '/' && ++at == end)) return;
    if (at[-1] != '/') break;
  }
  text.fail(word.data(), fmt::format("{} is not a face's corner. Write it as 7, 7/2, 7//3 or 7/2/3, counting from 1.",
                                     in_quotes(word)));
}

void parse_face(const Text& text, const char* place, Statements& words, Chunk& chunk) {
  const std::size_t first = chunk.corners[position].size();
  std::size_t corner = first;
  for (std::string_view word = words.word(); !word.empty(); word = words.word(), ++corner) {
    parse_corner(text, word, [&](Kind kind, std::int32_t index) {
      std::vector<Index>& corners = chunk.corners[kind];
      if (corners.size() < corner) corners.resize(corner, no_index);
      if (index < 0) chunk.relative[kind].push_back(Index(corner));
      corners.push_back(index > 0 ? Index(index) - 1 : Index(chunk.counts()[kind]) + Index(index));
    });
  }
  if (corner - first < 3) {
    const char* after = words.word().data();
    if (corner == first || after == text.view().end())
      text.fail(place, "a face needs three corners or more. The file may be cut short; export it again.");
    // Exporters do write collapsed faces. With its first corner repeated, one counts among those of no area.
    std::vector<Index>& relative = chunk.relative[position];
    for (const bool is_relative = std::ranges::binary_search(relative, first); corner - first < 3; ++corner) {
      chunk.corners[position].push_back(chunk.corners[position][first]);
      if (is_relative) relative.push_back(Index(corner));
    }
  }
  if (corner - first > limits::face_corners) text.fail(place, over_limit(limits::face_corners, "corners in a face"));
  chunk.face_ends.push_back(Index(corner));
}

void parse_chunk(const Text& text, Chunk& chunk) {
  Statements words(chunk.text);
  const auto vector = [&](std::string_view what) {
    return Vec3d{words.number(text, what), words.number(text, what), words.number(text, what)};
  };
  for (std::string_view keyword = words.next(); !keyword.empty(); keyword = words.next()) {
    if (keyword == "v") {
      chunk.positions.push_back(vector("a vertex's coordinate"));
      if (!words.more()) continue;
      const double red = words.number(text, "a vertex's colour");  // Alone, it is a weight, which only curves use.
      if (!words.more()) continue;
      chunk.colours.resize(chunk.positions.size(), Rgb(1));
      chunk.colours.back() =
          Vec3d{red, words.number(text, "a vertex's colour"), words.number(text, "a vertex's colour")};
    } else if (keyword == "vn") {
      // Exporters write "nan" for faces of no area. A normal of zero is replaced later.
      const auto part = [&] { return words.number_or_nan(); };
      chunk.normals.push_back(usable({part(), part(), part()}));
    } else if (keyword == "vt") {
      chunk.uvs.emplace_back(usable({words.number_or_nan(), 1 - (words.more() ? words.number_or_nan() : 0), 0}));
    } else if (keyword == "f") {
      parse_face(text, keyword.data(), words, chunk);
    } else if (keyword == "usemtl" || keyword == "mtllib" || keyword == "o" || keyword == "g") {
      chunk.switches.push_back({chunk.face_ends.size(), keyword, words.name()});
    } else {
      chunk.has_curves |= keyword == "surf";
    }
  }
}

/// Reads the chunk again, now that the totals are known, to name the line.
[[noreturn]] void report_bad_index(const Text& text, const Chunk& chunk, const Counts& totals) {
  Counts before = chunk.first;
  Statements words(chunk.text);
  for (std::string_view keyword = words.next(); !keyword.empty(); keyword = words.next()) {
    if (keyword == "v" || keyword == "vt" || keyword == "vn")
      ++before[keyword == "v" ? position : (keyword == "vt" ? uv : normal)];
    while (keyword == "f" && words.more()) {
      const std::string_view word = words.word();
      parse_corner(text, word, [&](Kind kind, std::int64_t index) {
        const std::size_t count = index < 0 ? before[kind] : totals[kind];
        if (totals[kind] == 0 && kind != position) return;
        if (std::size_t(std::abs(index)) > count)
          text.fail(word.data(),
                    fmt::format("a face uses {} {}, but there are only {}. Correct the face, or export the file again.",
                                kind_names[kind], index, count));
      });
    }
  }
  text.fail(chunk.text.data(), "a face below this line has an index out of range. Export the file again.");
}

/// Returns whether all of the chunk's indices are in range.
bool store_chunk(Chunk& chunk, const Counts& totals, Shape& shape) {
  const auto copy = [](const auto& from, auto& to, std::size_t first) {
    std::ranges::copy(from, to.begin() + std::ptrdiff_t(first));
  };
  copy(chunk.positions, shape.positions, chunk.first[position]);
  if (!chunk.colours.empty()) copy(chunk.colours, shape.colours, chunk.first[position]);
  copy(chunk.uvs, shape.uvs, chunk.first[uv]);
  copy(chunk.normals, shape.normals, chunk.first[normal]);
  for (Index& end : chunk.face_ends) end += Index(chunk.first_corner);
  copy(chunk.face_ends, shape.face_starts, chunk.first_face + 1);
  const std::array targets{&shape.corner_positions, &shape.corner_uvs, &shape.corner_normals};
  for (const Kind kind : {position, uv, normal}) {
    if (totals[kind] == 0 && kind != position) continue;
    std::vector<Index>& corners = chunk.corners[kind];
    for (const Index corner : chunk.relative[kind])
      if ((corners[corner] += Index(chunk.first[kind])) >= totals[kind]) return false;
    if (std::ranges::any_of(corners, [&](Index index) { return index != no_index && index >= totals[kind]; }))
      return false;
    copy(corners, *targets[kind], chunk.first_corner);
  }
  return true;
}

Shape join_chunks(const Text& text, std::vector<Chunk>& chunks) {
  Counts totals{};
  std::size_t faces = 0;
  std::size_t corners = 0;
  for (Chunk& chunk : chunks) {
    chunk.first = totals;
    for (const Kind kind : {position, uv, normal}) totals[kind] += chunk.counts()[kind];
    chunk.first_face = std::exchange(faces, faces + chunk.face_ends.size());
    chunk.first_corner = std::exchange(corners, corners + chunk.corners[position].size());
    if (corners - 2 * faces > limits::triangles)
      text.fail(chunk.text.data(), over_limit(limits::triangles, "triangles"));
  }
  Shape shape;
  in_parallel(
      [&] {
        shape.positions.resize(totals[position]);
        shape.uvs.resize(totals[uv]);
        shape.normals.resize(totals[normal]);
      },
      [&] {
        shape.face_starts.resize(faces + 1);
        shape.corner_positions.resize(corners);
        if (totals[uv] > 0) shape.corner_uvs.resize(corners, no_index);
        if (totals[normal] > 0) shape.corner_normals.resize(corners, no_index);
      });
  if (std::ranges::any_of(chunks, [](const Chunk& chunk) { return !chunk.colours.empty(); }))
    shape.colours.resize(totals[position], Rgb(1));
  std::vector<char> in_range(chunks.size());
  parallel_for(chunks.size(), 1, [&](std::size_t k) { in_range[k] = char(store_chunk(chunks[k], totals, shape)); });
  for (std::size_t k = 0; k < chunks.size(); ++k)
    if (in_range[k] == 0) report_bad_index(text, chunks[k], totals);
  decode_vertex_colours(shape.colours);
  return shape;
}

/// Objects are named by `o`, or by `g` in a file that has no `o`.
std::vector<Label> label_runs(const std::vector<Chunk>& chunks, const Path& file, Library& library, Shape& shape,
                              Model& model) {
  MtlFiles materials(file, library, !shape.colours.empty());
  std::string_view naming = "g";
  std::vector<Switch> switches;
  for (const Chunk& chunk : chunks) {
    for (const auto& [face, keyword, name] : chunk.switches) {
      if (keyword == "mtllib") materials.load(name);
      if (keyword == "o") naming = keyword;
      switches.push_back({chunk.first_face + face, keyword, name});
    }
  }
  switches.push_back({shape.face_count()});

  const std::string stem = file.stem().string();
  std::map<std::string_view, Index> objects;
  std::string_view object;
  std::string_view material;
  std::vector<Label> labels;
  shape.run_starts.clear();
  std::size_t start = 0;
  for (const auto& [face, keyword, name] : switches) {
    if (face > start) {
      const auto [entry, is_new] = objects.try_emplace(object, Index(objects.size()));
      if (is_new) model.object_names.push_back(printable(object.empty() ? stem : object));
      shape.run_starts.push_back(Index(std::exchange(start, face)));
      labels.push_back({materials.finish(material), entry->second});
    }
    if (keyword == naming) object = name;
    if (keyword == "usemtl") material = name;
  }
  return labels;
}

}  // namespace

Model parse_obj(std::string_view bytes, const Path& file, Library& library) {
  const Text text(bytes, file);
  std::vector<Chunk> chunks = split_into_chunks(text.view());
  parallel_for(chunks.size(), 1, [&](std::size_t k) { parse_chunk(text, chunks[k]); });
  const auto shape = std::make_shared<Shape>(join_chunks(text, chunks));
  if (shape->face_count() == 0)
    text.fail(text.view().data(), "the file has no faces. Export it with its surfaces as polygons.");
  if (std::ranges::any_of(chunks, &Chunk::has_curves))
    library.note(fmt::format("{}: free-form surfaces are left out. Export them as polygons.", file.string()));
  Model model;
  model.instances.push_back({shape, label_runs(chunks, file, library, *shape, model)});
  return model;
}

}  // namespace lambent
