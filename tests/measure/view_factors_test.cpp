#include "measure/view_factors.h"

#include "core/sampling.h"
#include "measure/scenes.h"
#include "measure/view_methods.h"
#include "support/edits.h"
#include "write/tables.h"

namespace lambent {
namespace {

ViewFactors by(ViewFactorMethod method, const std::string& objects) {
  return view_factors(*scene_of(objects), {.method = method});
}

std::string cluttered_room(int seed) {
  Random random(seed);
  std::string objects = room({4, 3, 5});
  for (const double z : {0.3, 2.6}) {
    const Vec3d low = Vec3d(2 * random.next(), random.next(), z + random.next()) + 0.05;
    objects += block(low, low + Vec3d(1.5 * random.next(), 1.5 * random.next(), random.next()) + 0.05);
  }
  return objects +
         R"({"type": "box", "min": [0, 0, 0], "max": [1, 0.1, 0.5], "rotate": [20, 30, 5], "translate": [1, 2.75, 4.3], "scale": 0.8},)";
}

class EitherMethod : public testing::TestWithParam<ViewFactorMethod> {};
INSTANTIATE_TEST_SUITE_P(ViewFactors, EitherMethod,
                         testing::Values(ViewFactorMethod::exact, ViewFactorMethod::sampled));

TEST_P(EitherMethod, PlatesThatTouch) {
  const ViewFactors matrix = by(GetParam(), plate({0, 0, 0}, {1, 0, 1}, 1) + plate({0, 0, 0}, {0, 1, 1}, 1));
  EXPECT_NEAR(matrix.at(0, 1), 0.20004378, matrix.accuracy);
  EXPECT_NEAR(matrix.at(0, 2), 0.79995622, matrix.accuracy);
}

TEST_P(EitherMethod, ShapirosObstruction) {
  const Vec3d low(0.25, 0.75, 0.25), high(0.75, 0.75, 0.75);
  const ViewFactors matrix = by(GetParam(), plate({0, 0, 0}, {1, 0, 1}, 1) + plate({0, 1, 0}, {1, 1, 1}, -1) +
                                                plate(low, high, -1) + plate(low, high, 1));
  EXPECT_NEAR(matrix.at(0, 1), 0.11562061, matrix.accuracy);
  EXPECT_NEAR(matrix.at(2, 0), 0.33681717, matrix.accuracy);
  EXPECT_NEAR(matrix.at(3, 1), 0.79445272, matrix.accuracy);
  EXPECT_EQ(matrix.at(0, 3), 0);
}

TEST_P(EitherMethod, CoveredFacesCountOnce) {
  const ViewFactors matrix = by(GetParam(), room({1, 1, 1}) + plate({0, 0, 0}, {1, 0, 1}, 1));
  EXPECT_EQ(matrix.areas[0], 0);
  EXPECT_EQ(matrix.at(1, 0), 0);
  EXPECT_NEAR(matrix.at(1, 6), 0.1998249, matrix.accuracy);
}

TEST_P(EitherMethod, TheGlowingBackOfALampIsStillABack) {
  const auto scene = scene_of(plate({0, 0, 0}, {1, 0, 1}, 1) + plate({0, 1, 0}, {1, 1, 1}, -1, "lamp") +
                              plate({0, 2, 0}, {1, 2, 1}, -1));
  const ViewFactors matrix = view_factors(double_sided(*scene), {.method = GetParam()});
  EXPECT_NEAR(matrix.areas[1], 1, 1e-6);
  EXPECT_NEAR(matrix.at(1, 0), 0.1998249, matrix.accuracy);
  EXPECT_EQ(matrix.at(2, 1), 0);
  EXPECT_NEAR(matrix.at(2, 3), 1, matrix.accuracy);
}

TEST_P(EitherMethod, ClosedRoomIsReciprocalAndLosesNothing) {
  const ViewFactors matrix = by(GetParam(), room({4, 3, 5}) + block({1, 1, 1}, {2, 1.5, 3}));
  const std::size_t count = matrix.areas.size();
  for (std::size_t from = 0; from < count; ++from) {
    double total = 0;
    for (std::size_t to = 0; to < count; ++to) {
      total += matrix.at(from, to);
      EXPECT_NEAR(matrix.areas[from] * matrix.at(from, to), matrix.areas[to] * matrix.at(to, from), 1e-12);
    }
    EXPECT_NEAR(total, 1, 1e-4);
  }
}

TEST(ViewFactors, MethodsAgreeAndObstructionsOnlyTakeAway) {
  const ViewFactors open = by(ViewFactorMethod::exact, room({4, 3, 5}));
  for (const int seed : {1, 2}) {
    const ViewFactors exact = by(ViewFactorMethod::exact, cluttered_room(seed));
    const ViewFactors sampled = by(ViewFactorMethod::sampled, cluttered_room(seed));
    EXPECT_THAT(exact.factors, testing::Pointwise(testing::DoubleNear(1e-3), sampled.factors));
    for (int pair = 0; pair < 36; ++pair) EXPECT_LE(exact.at(pair / 6, pair % 6), open.at(pair / 6, pair % 6));
  }
}

TEST(ViewFactors, SmallPlateJustAboveALargeOneCastsItsShadow) {
  const std::string plates = plate({0, 0, 0}, {1, 0, 1}, 1) + plate({-500, 0.5, -500}, {500, 0.5, 500}, -1);
  const ViewFactors matrix = by(ViewFactorMethod::exact, plates + plate({0.28, 1e-3, 0.28}, {0.3, 1e-3, 0.3}, -1));
  EXPECT_NEAR(matrix.at(0, 1), 1 - 0.02 * 0.02, 3e-5);
}

TEST(ViewFactors, NoiseInARoomsRowStaysOutOfTheThingsInIt) {
  // A room holds fifty things, and each of them sees the room with half of its view.
  constexpr std::size_t count = 51;
  ViewFactors matrix{std::vector<double>(count, 1), std::vector<double>(count * (count + 1))};
  std::vector<double> densities(count, 1e5);
  matrix.areas[0] = 50;
  densities[0] = 1e5 / 50;
  for (std::size_t from = 0; from < count; ++from)
    for (std::size_t to = 0; to < count; ++to) matrix.at(from, to) = to == 0 ? 0.5 : 0.01;
  matrix.at(0, 0) += 1e-3;
  for (std::size_t to = 1; to < count; ++to) matrix.at(0, to) -= 1e-3 / 50;
  balance_view_factors(densities, matrix);
  EXPECT_NEAR(matrix.at(0, 0), 0.5, 5e-5);
  EXPECT_NEAR(matrix.at(1, 0), 0.5, 5e-5);
}

TEST(ViewFactors, NamesAreUniqueAndStayText) {
  Scene scene;
  scene.objects = {{"wall"}, {"wall"}, {"wall (2)"}, {""}, {"from"}};
  EXPECT_THAT(column_names(scene), testing::ElementsAre("wall", "wall (3)", "wall (2)", "object 4", "from (2)"));
  scene.objects = {{"@a,\"b\""}};
  EXPECT_EQ(view_factors_csv(scene, {{1}, {0.25, 0.75}}),
            "from,\"'@a,\"\"b\"\"\",sky or back\n\"'@a,\"\"b\"\"\",0.25,0.75\n");
}

}  // namespace
}  // namespace lambent
