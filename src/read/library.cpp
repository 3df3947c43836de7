#include "read/library.h"

#include <fmt/format.h>

#include <atomic>

#include "core/error.h"
#include "core/parallel.h"
#include "read/images.h"
#include "read/text.h"
#include "read/wording.h"
#include "scene/painting.h"

namespace lambent {
namespace {

constexpr std::size_t most_notes = 30;

/// Where a finish names a texture.
std::vector<Index*> texture_slots(Finish& finish) {
  std::vector<Index*> slots;
  for (Material* material : {&finish.material, finish.pane ? &*finish.pane : nullptr})
    if (material != nullptr)
      slots.insert(slots.end(),
                   {&material->reflectance_texture, &material->emission_texture, &material->transmittance_texture});
  return slots;
}

/// Numbers the textures that the slots name from 0, and returns their former numbers.
std::vector<Index> renumber(std::span<Index* const> slots) {
  std::map<Index, Index> numbers;
  std::vector<Index> former;
  for (Index* slot : slots) {
    if (*slot == no_index) continue;
    const auto [entry, is_new] = numbers.try_emplace(*slot, former.size());
    if (is_new) former.push_back(*slot);
    *slot = entry->second;
  }
  return former;
}

bool is_black(const Texture& texture) {
  for (std::size_t k = 0; k < texture.texels.size(); ++k)
    if (k % 4 != 3 && texture.texels[k] > 0) return false;
  return true;
}

/// SketchUp writes the mean of a texture's stored values as the colour, for viewers that show no textures.
bool is_mean_of(const Texture& texture, Rgb colour) {
  constexpr float tolerance = 4.F / 255;  // Both were rounded to bytes, and the image may have been compressed since.
  Vec3d total(0);
  for (std::size_t k = 0; k < texture.texels.size(); k += 4)
    total += Vec3d(texture.texels[k], texture.texels[k + 1], texture.texels[k + 2]);
  return max_component(abs(Rgb(total / (255.0 * texture.width * texture.height)) - colour)) <= tolerance;
}

void settle(FinishSource& source, const std::vector<Texture>& textures, const PaintTexture& paint) {
  Material& material = source.finish.material;
  if (source.colour_may_be_mean && is_mean_of(textures[material.reflectance_texture], material.reflectance))
    material.reflectance = Rgb(1);
  if (material.emission_texture != no_index && is_black(textures[material.emission_texture])) {
    material.emission = Rgb(0);
    material.emission_texture = no_index;
  }
  apply_transparency(source.transparency, textures, paint, source.finish);
  if (material.is_glass()) material.reflectance_texture = no_index;
  // Rays are slower through anything that may have holes.
  if (material.reflectance_texture == no_index ||
      (material.alpha_cutoff > 0 && !has_holes(textures[material.reflectance_texture], material.alpha_cutoff)))
    material.alpha_cutoff = 0;
}

}  // namespace

Index Library::add(FinishSource source) {
  finishes_.push_back(std::move(source));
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
  if (file) return file;
  if (valid_utf8(reference) != reference) {
    note(fmt::format("{}: the name {} is not UTF-8, so {}. Save the file that names it as UTF-8.", model.string(),
                     in_quotes(reference), consequence));
  } else {
    note(fmt::format("{}: {} is not in the model's folder, so {}. Copy it there.", model.string(), in_quotes(reference),
                     consequence));
  }
  return std::nullopt;
}

void Library::hand_over(Draft& draft) && {
  std::set<Index> used_finishes;
  for (const Instance& instance : draft.instances)
    for (const Label label : instance.labels) used_finishes.insert(label.finish);
  const auto renumber_textures = [&] {
    std::vector<Index*> slots;
    for (const Index finish : used_finishes) {
      std::ranges::copy(texture_slots(finishes_[finish].finish), std::back_inserter(slots));
      slots.push_back(&finishes_[finish].transparency.transmission_texture);
    }
    return renumber(slots);
  };
  std::atomic<std::size_t> texels = 0;
  const auto count = [&](const Texture& texture) {
    if ((texels += texture.texels.size() / 4) > limits::texels)
      throw Error(fmt::format("{}: the textures hold more than {} megapixels in all. Scale them down.",
                              scene_file_.string(), limits::texels / 1'000'000));
  };

  const std::vector<Index> used = renumber_textures();
  std::vector<Texture> textures(used.size());
  parallel_for(used.size(), 1, [&](std::size_t k) { count(textures[k] = load_texture(textures_[used[k]])); });
  for (const Index finish : used_finishes) {
    settle(finishes_[finish], textures, [&](Index like, const auto& texel_at) {
      count(textures[like]);
      textures.push_back(painted_like(textures[like], texel_at));
      return Index(textures.size() - 1);
    });
    finishes_[finish].transparency = {};
  }
  for (const Index texture : renumber_textures()) draft.scene.textures.push_back(std::move(textures[texture]));
  for (FinishSource& source : finishes_) draft.finishes.push_back(std::move(source.finish));
  draft.scene.notes = std::move(notes_);
  draft.scene.source_files.assign(sources_.begin(), sources_.end());
}

}  // namespace lambent
