#pragma once

#include <optional>

#include "core/parallel.h"
#include "lambent/solution.h"
#include "refine/solution.h"

namespace lambent::api {

/// Between the public handles and the values inside them.
struct Inside {
  static const std::shared_ptr<lambent::Scene>& of(const Scene& scene) { return scene.data_; }
  static const lambent::Solution& of(const Solution& solution) { return *solution.data_; }

  static Scene wrap(std::shared_ptr<lambent::Scene> data) {
    Scene scene;
    scene.data_ = std::move(data);
    return scene;
  }
  static Solution wrap(lambent::Solution data) {
    Solution solution;
    solution.data_ = std::make_shared<lambent::Solution>(std::move(data));
    return solution;
  }
};

/// What `work` returns, using at most that many threads.
template <class Work>
auto on_threads(int threads, const Work& work) {
  std::optional<decltype(work())> result;
  with_threads(threads, [&] { result.emplace(work()); });
  return *std::move(result);  // NOLINT(bugprone-unchecked-optional-access)
}

}  // namespace lambent::api
