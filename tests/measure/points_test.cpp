#include "read/points.h"

#include "measure/scenes.h"
#include "write/tables.h"

namespace lambent {
namespace {

using testing::ElementsAre;

PointTable parse(std::string_view text) { return parse_points(Text(text, "points.csv")); }

TEST(Points, FilesAsSpreadsheetsSaveThemReadLikeACleanOne) {
  for (const char* text : {
           "x,y,z,nx,ny,nz\n1.5,-2,0.25,0,2,0\n",
           "\xEF\xBB\xBFX;Y;Z;NX;NY;NZ\r\n1,5;-2;0,25;0;2;0\r\n",
           "sep=;\nDesks, \"north\n;;;;;\n\nx;y;z;nx;ny;nz;;\n;;;;;;;\n1,5;\u22122;2,5E-01;0;2;0;;\n\n",
           "nz\tny\tnx\tz\ty\tx\r0\t2\t0\t.25\t-2\t+1.5",
           "\"x\", \"y\", \"z\", N_X, n y, nz\n# surveyed\n\"1,5\", -2 , \"0,25\",0,2,0\n",
       }) {
    SCOPED_TRACE(text);
    const PointTable table = parse(text);
    ASSERT_EQ(table.rows.size(), 1);
    EXPECT_EQ(table.rows[0].position, Vec3d(1.5, -2, 0.25));
    EXPECT_EQ(table.rows[0].normal, Vec3d(0, 1, 0));
  }
}

TEST(Points, RadiancesSixNumbersNeedNoHeader) {
  for (const char* text :
       {"1.5 -2 0.25 0 2 0\n", "# desk, \"north\n\n  1.5\t-2   .25 0 2 0 \r\n", "x y z nx ny nz\n1.5 -2 0.25 0 2 0"}) {
    const PointTable table = parse(text);
    EXPECT_THAT(table.header, ElementsAre("x", "y", "z", "nx", "ny", "nz"));
    ASSERT_EQ(table.rows.size(), 1);
    EXPECT_EQ(table.rows[0].position, Vec3d(1.5, -2, 0.25));
    EXPECT_EQ(table.rows[0].normal, Vec3d(0, 1, 0));
  }
  EXPECT_THAT([] { parse("0 0 0 0 1 0\n0 0 0 0 1\n"); }, throws_saying("points.csv:2: this line has 5 values"));
}

TEST(Points, CellsThatAreNotUtf8AreMendedWithOneWarning) {
  const PointTable table = parse("x,y,z,nx,ny,nz,Fl\344che\n0,0,0,0,1,0,B\374ro\n");
  EXPECT_EQ(table.header.back(), "Fl\uFFFDche");
  EXPECT_EQ(table.rows.at(0).cells.back(), "B\uFFFDro");
  EXPECT_THAT(table.warnings, ElementsAre(testing::HasSubstr("points.csv:1: \"Fl\uFFFDche\" is not UTF-8")));
}

TEST(Points, OtherColumnsAreKept) {
  const PointTable table = parse("Note;X (mm);y;z;nx;ny;nz\n\"a;\"\"b\"\"\nc\";1,5;2;3;0;1;0\n");
  EXPECT_THAT(table.header, ElementsAre("Note", "X (mm)", "y", "z", "nx", "ny", "nz"));
  EXPECT_THAT(table.rows[0].cells, ElementsAre("a;\"b\"\nc", "1.5", "2", "3", "0", "1", "0"));
  EXPECT_EQ(table.metres, 0.001);
}

TEST(Points, RefusalsNameTheLineAndTheCause) {
  const std::string header = "x,y,z,nx,ny,nz\n";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "points.csv:1: the header lacks x, y"},
           {"title\nx,y,z\n1,2,3\n", "points.csv:2: the header lacks nx, ny, nz"},
           {"x,y,z,nx,ny,nz,X\n", "two columns are named x"},
           {"x (yd),y,z,nx,ny,nz\n", "cannot be in \"yd\""},
           {header, "no points"},
           {header + "1,5,2,3,0,1,0\n", "points.csv:2: this row has 7 cells"},
           {header + "\n1,2,nan,0,1,0\n", "points.csv:3: z must be a number"},
           {header + "1,2,3,0,1\n", "nz must be a number"},
           {header + "1,2,3,0,0,0\n", "all 0"},
           {header + "\"1,234\",2,3,0,1,0\n", "decimals or thousands"},
           {header + "\"1,2,3,0,1,0\n", "never closed"},
           {"x;y;z;nx;ny;nz\n1,5;0;0;0;1;0\n1.234;0;0;0;1;0\n", "points.csv:3: x is \"1.234\""},
       })
    EXPECT_THAT([&text = text] { parse(text); }, throws_saying(cause));
}

TEST(Csv, TextCannotBecomeAFormulaButNumbersStayNumbers) {
  const std::vector<std::string> cells{"=1+1", " +A1", "-2+3", "@x", "a;=b", "-2.5e-3", "+4", ""};
  EXPECT_EQ(csv_line(cells), "'=1+1,' +A1,'-2+3,'@x,\"a;=b\",-2.5e-3,+4,\n");
}

}  // namespace
}  // namespace lambent
