#include "shell.h"

namespace lambent {
namespace {

using testing::HasSubstr;

/// In millimetres with z up: 400 cd, 2 m above the middle of a black floor.
constexpr const char* lamp_over_floor =
    R"({"units": "mm", "up": "z", "materials": {"black": {"reflectance": [0, 0, 0]}},
    "objects": [{"type": "polygons", "name": "floor", "material": "black", "faces": [[0, 1, 2, 3]],
                 "vertices": [[0, 0, 0], [2000, 0, 0], [2000, 2000, 0], [0, 2000, 0]]}],
    "lights": [{"type": "point", "position": [1000, 1000, 2000], "intensity": [400, 400, 400]}],
    "grids": [{"object": "floor", "height": 1000, "spacing": 2000}]})";

class MeasureCli : public testing::Test {
 protected:
  MeasureCli() {
    folder.write("room.json", lamp_over_floor);
    folder.write("p.csv", "Title\nName;X;Y;Z;NX;NY;NZ;Illuminance\n=A1;1000,0;1000;1500;0;0;1;7\n");
  }

  Scratch folder;
};

TEST_F(MeasureCli, PointsAreInTheScenesUnitsEvenForASavedSolution) {
  const std::string table = "Name,x,y,z,nx,ny,nz,earlier Illuminance,illuminance\n'=A1,1000.0,1000,1500,0,0,1,7,1600\n";
  EXPECT_EQ(run_in(folder, "lambent measure room.json p.csv").output, table);
  EXPECT_EQ(run_in(folder, "lambent solve room.json --passes 0 -o r.lambent; lambent measure r.lambent p.csv").output,
            table);
}

TEST_F(MeasureCli, AnAverageRowIsLeftOutAndEvenAQuietRunSaysSo) {
  folder.write("rows.csv",
               "name,x,y,z,nx,ny,nz\na,1000,1000,1500,0,0,1\nb,1000,1000,1000,0,0,1\nAverage,1000,1000,1250,0,0,1\n");
  const Outcome outcome = run_in(folder, "lambent measure -q room.json rows.csv");
  EXPECT_EQ(outcome.output,
            "name,x,y,z,nx,ny,nz,illuminance\na,1000,1000,1500,0,0,1,1600\nb,1000,1000,1000,0,0,1,400\n");
  EXPECT_THAT(outcome.errors, HasSubstr("warning: rows.csv:4: the row \"Average\" sums up"));
}

TEST_F(MeasureCli, GridsGiveASummaryValuesAndAPlan) {
  EXPECT_EQ(run_in(folder, "lambent measure room.json --values v.csv --plan plan.svg").output,
            "grid,points,minimum,mean,maximum,uniformity\nfloor,1,400,400,400,1.0000\n");
  EXPECT_EQ(text_of(folder / "v.csv"), "grid,x,y,z,nx,ny,nz,illuminance\nfloor,1000,1000,1000,0,0,1,400\n");
  EXPECT_THAT(text_of(folder / "plan.svg"), HasSubstr("mean 400 lx"));
}

TEST_F(MeasureCli, NeverWritesOverThePoints) {
  const Outcome outcome = run_in(folder, "lambent measure room.json p.csv -o p.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(text_of(folder / "p.csv"), testing::StartsWith("Title"));
}

TEST_F(MeasureCli, ViewFactors) {
  EXPECT_EQ(run_in(folder, "lambent viewfactors room.json").output, "from,floor,sky or back\nfloor,0,1\n");
  EXPECT_EQ(run_in(folder, "lambent viewfactors room.json --accuracy 0").status, 2);
}

}  // namespace
}  // namespace lambent
