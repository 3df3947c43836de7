#include "read/library.h"

#include <fmt/format.h>

#include <atomic>

#include "core/error.h"
#include "core/parallel.h"
#include "read/images.h"
#include "read/text.h"
#include "read/wording.h"

namespace lambent {
namespace {

constexpr std::size_t most_notes = 30;

bool has_holes(const Texture& texture, float cutoff) {
  for (std::size_t k = 3; k < texture.texels.size(); k += 4)
    if (float(texture.texels[k]) < 255 * cutoff) return true;
  return false;
}

}  // namespace

Index Library::add(Finish finish) {
  finishes_.push_back(std::move(finish));
  return Index(finishes_.size() - 1);
}

Index Library::add(TextureSource texture) {
  const auto [entry, is_new] = texture_numbers_.try_emplace(
      {texture.name, texture.alpha_file, texture.wrap_u, texture.wrap_v}, Index(textures_.size()));
  if (is_new) textures_.push_back(std::move(texture));
  return entry->second;
}

void Library::note(const std::string& text) {
  if (notes_.size() > most_notes || std::ranges::count(notes_, printable(text)) > 0) return;
  notes_.push_back(notes_.size() < most_notes ? printable(text) : "Further notes are left out.");
}

void Library::add_source_named_by(const Path& model, const std::string& reference) {
  auto file = find_file(model.parent_path(), reference);
  if (!file) file = find_file(model.parent_path(), bare_name(reference));
  if (file) add_source(*file);
}

std::optional<Path> Library::find(const Path& model, const std::string& reference) {
  auto file = find_model_file(model, scene_file_, reference);
  if (file) add_source(*file);
  return file;
}

std::optional<Path> Library::find_or_note(const Path& model, const std::string& reference,
                                          std::string_view consequence) {
  auto file = find(model, reference);
  if (!file)
    note(fmt::format("{}: {} is not in the model's folder, so {}. Copy it there.", model.string(), in_quotes(reference),
                     consequence));
  return file;
}

void Library::hand_over(Draft& draft) && {
  std::set<Index> used_finishes;
  for (const Instance& instance : draft.instances)
    for (const Label label : instance.labels) used_finishes.insert(label.finish);
  std::vector<Index> numbers(textures_.size(), no_index);
  std::vector<const TextureSource*> used;
  for (const Index finish : used_finishes) {
    Material& material = finishes_[finish].material;
    for (Index* texture : {&material.reflectance_texture, &material.emission_texture}) {
      if (*texture == no_index) continue;
      if (numbers[*texture] == no_index) {
        numbers[*texture] = Index(used.size());
        used.push_back(&textures_[*texture]);
      }
      *texture = numbers[*texture];
    }
  }

  std::vector<Texture>& textures = draft.scene.textures;
  textures.resize(used.size());
  std::atomic<std::size_t> texels = 0;
  parallel_for(used.size(), 1, [&](std::size_t k) {
    textures[k] = load_texture(*used[k]);
    if ((texels += textures[k].texels.size() / 4) > limits::texels)
      throw Error(fmt::format("{}: the textures hold more than {} megapixels in all. Scale them down.",
                              scene_file_.string(), limits::texels / 1'000'000));
  });
  for (const Index finish : used_finishes) {  // Rays are slower through anything that may have holes.
    Material& material = finishes_[finish].material;
    if (material.alpha_cutoff > 0 && (material.reflectance_texture == no_index ||
                                      !has_holes(textures[material.reflectance_texture], material.alpha_cutoff)))
      material.alpha_cutoff = 0;
  }
  draft.finishes = std::move(finishes_);
  draft.scene.notes = std::move(notes_);
  draft.scene.source_files.assign(sources_.begin(), sources_.end());
}

}  // namespace lambent
