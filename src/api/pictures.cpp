#include "api/checks.h"
#include "api/exposure.h"
#include "api/inside.h"
#include "api/views.h"
#include "image/codec.h"
#include "render/false_colour.h"
#include "render/tone.h"
#include "write/atomic_file.h"

namespace lambent::api {
namespace {

/// A picture on its way to a file: linear for EXR, and a bitmap otherwise.
struct Picture {
  std::filesystem::path file;
  LinearImage linear;
  Bitmap bitmap;

  void write() const {
    const std::string extension = require_picture_extension(file);
    write_file(file, extension == ".exr"   ? encode_exr(linear)
                     : extension == ".png" ? encode_png(bitmap)
                                           : encode_jpeg(bitmap));
  }
};

class Darkroom {
 public:
  Darkroom(const lambent::Solution& solution, const PictureSettings& settings)
      : scene_(*solution.scene),
        settings_(settings),
        renderer_(solution),
        options_{scene_.width, scene_.height, settings.flat,
                 settings.show == Show::illuminance ? Quantity::irradiance : Quantity::radiance},
        metering_(in_scene(settings.metering, scene_)) {}

  void develop(const Shot& shot, Picture& picture) {
    const bool linear = require_picture_extension(shot.file) == ".exr";
    const lambent::Camera camera = in_scene({shot.camera}, scene_).front();
    if (settings_.metering.empty()) meter_with(camera);
    picture.file = shot.file;
    renderer_.render(camera, options_, picture.linear);
    if (linear || settings_.show == Show::shaded) {
      if (settings_.wireframe) renderer_.draw_wireframe(picture.linear, camera, exposure());
      if (!linear) picture.bitmap = tone_map(picture.linear, exposure());
      return;
    }
    picture.bitmap = false_colour(picture.linear, range());
    if (settings_.wireframe) {
      std::ranges::transform(picture.bitmap.pixels, picture.linear.pixels.begin(), from_srgb);
      renderer_.draw_wireframe(picture.linear, camera, 1);
      std::ranges::transform(picture.linear.pixels, picture.bitmap.pixels.begin(), to_srgb);
    }
    draw_legend(picture.bitmap, range(),
                settings_.show == Show::illuminance ? "Illuminance (lx)" : "Luminance (cd/m²)");
  }

 private:
  void meter_with(const lambent::Camera& camera) {
    metering_ = {camera};
    exposure_.reset();
    range_.reset();
  }

  float exposure() {
    if (!exposure_) exposure_ = exposure_factor(settings_.exposure, renderer_, scene_, metering_);
    return *exposure_;
  }

  ColourRange range() {
    if (const auto& ends = settings_.range) return {float((*ends)[0]), float((*ends)[1]), settings_.logarithmic};
    if (!range_) range_ = automatic_range(renderer_.meter(metering_, options_), settings_.logarithmic);
    return *range_;
  }

  const lambent::Scene& scene_;
  const PictureSettings& settings_;
  const Renderer renderer_;
  const RenderOptions options_;
  std::vector<lambent::Camera> metering_;
  std::optional<float> exposure_;
  std::optional<ColourRange> range_;
};

}  // namespace

Image render(const Solution& solution, const Camera& camera, int width, int height, int threads) {
  require_image_size(width, height);
  const lambent::Solution& inside = Inside::of(solution);
  const LinearImage image = on_threads(threads, [&] {
    return Renderer(inside).render(in_scene({camera}, *inside.scene).front(), {width, height});
  });
  Image result{width, height};
  result.rgb.reserve(3 * image.pixels.size());
  for (const Rgb& pixel : image.pixels) result.rgb.insert(result.rgb.end(), {pixel.r, pixel.g, pixel.b});
  return result;
}

void PictureSettings::check() const {
  require(!range || ((*range)[0] >= 0 && float((*range)[0]) < float((*range)[1])),
          "the range must rise, from 0 or more");
  require(!range || !logarithmic || float((*range)[0]) > 0, "a logarithmic range must start above 0");
}

void write_pictures(const Solution& solution, const std::vector<Shot>& shots, const PictureSettings& settings) {
  settings.check();
  with_threads(settings.threads, [&] {
    Darkroom darkroom(Inside::of(solution), settings);
    Picture current, next;
    const auto write_current = [&] {
      if (!current.file.empty()) current.write();
    };
    for (std::size_t k = 0; k < shots.size(); ++k) {
      if (settings.progress && !settings.progress({"rendering", double(k) / double(shots.size())})) break;
      in_parallel(write_current, [&] { darkroom.develop(shots[k], next); });
      std::swap(current, next);
    }
    write_current();
  });
}

std::future<void> prepare_for_pictures(int threads) {
  // TBB opens libraries and starts threads when first used. Both would wait for the loader's lock, and so for the
  // codec.
  constexpr std::size_t tasks = 256;
  with_threads(threads, [] { parallel_for(tasks, 1, [](std::size_t) {}); });
  return std::async(std::launch::async, load_codec);
}

}  // namespace lambent::api
