#include "api/exposure.h"

#include "api/checks.h"
#include "render/tone.h"

namespace lambent::api {

float exposure_factor(const Exposure& exposure, const Renderer& renderer, const lambent::Scene& scene,
                      std::span<const lambent::Camera> cameras) {
  return exposure_factor(exposure, [&] { return renderer.automatic_exposure(cameras, scene.width, scene.height); });
}

float exposure_factor(const Exposure& exposure, const std::function<float()>& meter) {
  const double base = exposure.middle_grey ? middle_grey / *exposure.middle_grey : meter();
  const auto factor = float(base * std::exp2(exposure.stops));
  require(factor > 0 && factor < infinity, "the exposure is out of range");
  return factor;
}

}  // namespace lambent::api
