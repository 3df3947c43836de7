#include "read/points.h"
#include "reading.h"

namespace lambent {
namespace {

using testing::ElementsAre;

/// The rows follow three points, on lines 2 to 4.
PointTable table_ending_in(const std::string& rows) {
  std::string text = "name;x;y;z;nx;ny;nz;watts\na;0;0,75;1;0;1;0;5\nb;1;0,75;1;0;1;0;5\nc;3;0,75;-1;0;1;0;5\n";
  text += rows;
  return parse_points(Text(text, "p.csv"));
}

TEST(SummaryRows, AreLeftOutWithAWarning) {
  for (const char* row :
       {"Total;4;2,25;1;0;3;0;15", "AVERAGE:;1,33;0,75;0,33;0;1;0;5", "Mittelwert;1;1;0;0;1;0", "Min.;0;0,75;-1;0;1;0",
        "Max;3;0,75;1;0;1;0", "Count;3;3;3;3;3;3", "Grand total;;;;;;;15", ";Total;;;;;;15"}) {
    SCOPED_TRACE(row);
    const PointTable table = table_ending_in(row);
    EXPECT_EQ(table.rows.size(), 3);
    EXPECT_THAT(table.warnings, ElementsAre(testing::ContainsRegex("^p.csv:5: the row .* is left out")));
  }
}

TEST(SummaryRows, MaySumUpASectionOrTheWholeTable) {
  const PointTable table = table_ending_in(
      "North Total;4;2,25;1;0;3;0\nd;5;1;5;0;1;0\ne;7;1;5;0;1;0\nSouth Total;12;2;10;0;2;0\nSouth Mean;6;1;5;0;1;0\n"
      "Grand Total;16;4,25;11;0;5;0\n");
  EXPECT_EQ(table.rows.size(), 5);
  EXPECT_EQ(table.warnings.size(), 4);
}

TEST(SummaryRows, APointWithSuchANameIsMeasuredWithAWarning) {
  const PointTable table = table_ending_in("Max;2;0,75;0;0;1;0");
  EXPECT_EQ(table.rows.at(3).position, Vec3d(2, 0.75, 0));
  EXPECT_THAT(table.warnings, ElementsAre(HasSubstr("p.csv:5: the row \"Max\" is measured as a point")));
}

TEST(SummaryRows, OtherNamesPassEvenAtTheCentreOfTheRest) {
  const PointTable table = table_ending_in("centre;1,33;0,75;0,33;0;1;0\nTotal station;2;1;0;0;1;0\nsumac;1;1;1;0;1;0");
  EXPECT_EQ(table.rows.size(), 6);
  EXPECT_THAT(table.warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace lambent
