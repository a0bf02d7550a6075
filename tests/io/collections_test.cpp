#include <gmock/gmock.h>

#include "freesig/core/error.hpp"
#include "freesig/io/read.hpp"
#include "freesig/tests/support/files.hpp"
#include "freesig/tests/support/generators.hpp"

namespace freesig::io {
namespace {

using Labels = std::vector<std::string>;

class Collections : public testing::Test {
 protected:
  void expect_paths(const std::string& text, const std::vector<Path>& paths, const Labels& labels,
                    const ReadOptions& options = {}) {
    SCOPED_TRACE(text);
    try {
      const Collection found = read_collection(folder_.write(name_, text), options);
      ASSERT_EQ(found.paths.size(), paths.size());
      for (std::size_t k = 0; k < paths.size(); ++k) {
        EXPECT_EQ(found.paths[k].exact_points(), paths[k].exact_points());
      }
      EXPECT_EQ(found.labels, labels);
    } catch (const Error& error) {
      ADD_FAILURE() << error.what();
    }
  }

  void expect_message(const std::string& text, const std::string& cause,
                      const ReadOptions& options = {}) {
    EXPECT_THAT([&] { read_collection(folder_.write(name_, text), options); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)))
        << text;
  }

  test::ScratchFolder folder_;
  std::string name_ = "data";
  const Rational half_{1, 2};
  const Path up_{{0}, {half_}, {1}};
  const Path down_{{0}, {-half_}, {-2}};
  const Path short_{{0}, {half_}};
};

TEST_F(Collections, ArffKeepsItsLabelOutOfTheSeries) {
  const std::string values = "@attribute t0 numeric\n@attribute t1 REAL\n@attribute t2 numeric\n";
  const auto expect_both = [&](const std::string& text, const ReadOptions& options = {}) {
    expect_paths("% about\n@relation toy\n" + text, {up_, down_}, {"1", "2"}, options);
  };
  const std::string label_last = "@data\n0,0.5,1,1\n0,-0.5,-2,2\n";
  expect_both(values + "@attribute class {1,2}\n" + label_last);
  expect_both(values + "@attribute kind{1, 2}\n" + label_last);
  expect_both(values + "@attribute target numeric\n" + label_last);
  expect_both("@ATTRIBUTE 'the kind' {'1','2'}\n" + values +
              "@DATA % here\n'1', 0, 0.5, 1 % first\n% next\n\"2\"\t0\t-0.5\t-2\n");
  expect_both("@attribute id integer\n" + values + "@attribute class {1,2}\n" +
              "@data\n7,0,0.5,1,1\n8,0,-0.5,-2,2\n");
  expect_message(values + "@attribute price numeric\n" + label_last, "--label 3");
  expect_both(values + "@attribute price numeric\n" + label_last, {.label = "price"});
  expect_paths(values + "@data\n0,0.5,1\n0,0.5,?\n", {up_, short_}, {});
}

TEST_F(Collections, ArffWithSeveralChannels) {
  expect_paths(
      "@relation toy\n@attribute input relational\n@attribute a0 numeric\n@attribute a1 numeric\n"
      "@end input\n@attribute activity {sit,run}\n@data\n'0,1\\n2,3',sit\n\"4,5\\n6,7\",run\n",
      {Path{{0, 2}, {1, 3}}, Path{{4, 6}, {5, 7}}}, {"sit", "run"});
}

TEST_F(Collections, ArffThatIsNoSetOfSeries) {
  const std::string values = "@attribute t0 numeric\n@attribute t1 numeric\n";
  expect_message(values + "@data\n{1 5}\n", "line 4: sparse");
  expect_message(values + "@data\n1,2,3\n", "3 values for 2");
  expect_message(values + "@attribute when date\n@data\n1,2,2024\n", "of type 'date'");
  expect_message(values + "@attribute a {x}\n@attribute b {y}\n@data\n1,2,x,y\n", "--label 3");
}

TEST_F(Collections, UcrHoweverItIsSeparated) {
  for (const char* text :
       {"1\t0\t0.5\t1\n2\t0\t-0.5\t-2\n1\t0\t0.5\t1\n", "1,0,0.5,1\n2,0,-0.5,-2\n1,0,0.5,1\n",
        "Toy\n1;0;0,5;1\n2;0;-0,5;-2\n1;0;0,5;1\n",
        "  1.0000000e+00  0  5e-01  1\n  2.0000000e+00  0 -0.5 -2\n  1.0000000e+00  0  0.5  1\n"}) {
    expect_paths(text, {up_, down_, up_}, {"1", "2", "1"});
    EXPECT_THAT([&] { read_path(folder_.path(name_)); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("--layout path")));
  }
}

TEST_F(Collections, UcrOfUnequalLengths) {
  for (const char* end : {"\tNaN\n", "\t\n", "\n"}) {
    expect_paths(std::string("1\t0\t0.5") + end + "-1\t0\t-0.5\t-2\n1\t0\t0.5\t1\n",
                 {short_, down_, up_}, {"1", "-1", "1"});
  }
  const std::string holed = "1,0,NaN,0.5\n2,0,0.5,1\n1,0,0.5,1\n";
  expect_message(holed, "--missing skip");
  expect_paths(holed, {short_, up_, up_}, {"1", "2", "1"}, {.missing = Missing::skip});
}

TEST_F(Collections, UcrInDoubt) {
  const std::string text = "1,0,0.5,1\n2,0,-0.5,-2\n";
  const Path points{{1, 0, half_, 1}, {2, 0, -half_, -2}};
  expect_message(text, "--layout ucr");
  EXPECT_EQ(read_path(folder_.path(name_)).exact_points(), points.exact_points());
  expect_paths(text, {points}, {}, {.layout = Layout::path});
  expect_paths(text, {up_, down_}, {"1", "2"}, {.layout = Layout::ucr});
  expect_message("class,a,b,c\n" + text, "--layout ucr");
  expect_paths("class,a,b,c\nup,0,0.5,1\n", {up_}, {"up"}, {.layout = Layout::ucr});
  expect_paths("0,0,0,0\n1,0.5,0,0\n0,0,0,1\n1,0,0,0\n",
               {Path{{0, 0, 0, 0}, {1, half_, 0, 0}, {0, 0, 0, 1}, {1, 0, 0, 0}}}, {});
  name_ = "Toy_TRAIN.txt";
  expect_paths(text, {up_, down_}, {"1", "2"});
}

TEST_F(Collections, LongTableUnderTheUsualNames) {
  for (const char* header : {"series,t,x", "id,time,value", "unique_id,ds,y", "Case ID,Step,x",
                             "item_id,timestamp,target", "user_id,frame,x", "name,t,x"}) {
    expect_paths(std::string(header) + "\n7,0,0\n7,1,0.5\n3,0,0\n3,1,-0.5\n3,2,-2\n",
                 {short_, down_}, {"7", "3"});
  }
  const std::string interleaved =
      "Date,Ticker,Close,class\n2024-01-01,B,0,u\n2024-01-01,A,0,d\n2024-01-02,B,0.5,u\n"
      "2024-01-02,A,-0.5,d\n2024-01-03,A,-2,d\n";
  expect_paths(interleaved, {short_, down_}, {"u", "d"});
  expect_paths(interleaved, {short_, down_}, {"u", "d"}, {.columns = {"close"}});
  expect_paths("series,x\na,0\na,0.5\nb,0\nb,0.5\n", {short_, short_}, {"a", "b"});
}

TEST_F(Collections, LongTableAsTheOptionsSay) {
  const std::string rows = "1,0,0\n1,1,0.5\n2,0,0\n2,1,2\n";
  expect_paths("series,t,x\n" + rows, {Path{{0, 0}, {1, half_}}, Path{{0, 0}, {1, 2}}}, {"1", "2"},
               {.columns = {"t", "x"}});
  expect_paths("series,t,x\n" + rows, {Path{{0}, {half_}, {0}, {2}}}, {},
               {.columns = {"x"}, .layout = Layout::path});
  expect_message("fish,t,x\n" + rows, "--series 0");
  expect_message(rows, "--series 0");
  expect_paths("fish,t,x\n" + rows, {short_, Path{{0}, {2}}}, {"1", "2"}, {.series = {"fish"}});

  const std::string nested = "subject,trial,x\n1,1,0\n1,1,0.5\n1,2,0\n2,1,0\n";
  expect_message(nested, "--series 0-1");
  expect_paths(nested, {short_, Path{{0}}, Path{{0}}}, {"1 1", "1 2", "2 1"}, {.series = {"0-1"}});
}

TEST_F(Collections, LongTableWithAChannelInEachRow) {
  expect_message("case_id,dim_id,reading_id,value\n0,0,0,1.5\n0,1,0,2.5\n0,0,1,3.5\n0,1,1,4.5\n",
                 "starts again for each value of column 1 ('dim_id')");
}

TEST_F(Collections, RepeatedTimeAloneMakesNoLongTable) {
  expect_paths("t,y\n0,0\n1,1\n1,0\n2,1\n", {Path{{0, 0}, {1, 1}, {1, 0}, {2, 1}}}, {});
}

TEST_F(Collections, LongTableWithHoles) {
  for (const std::string hole : {"", "NaN"}) {
    const std::string text =
        "id,date,x\na,2024-01-01," + hole + "\na,2024-01-02,0\na,2024-01-03,0.5\n";
    expect_message(text, "--missing skip");
    expect_paths(text, {short_}, {"a"}, {.missing = Missing::skip});
  }
}

TEST_F(Collections, LongTableOutOfOrder) {
  const std::string text = "series,t,x\na,1,0.5\na,0,0\nb,1,0.5\nb,0,0\n";
  expect_message(text, "line 3: column 1 ('t') holds '0': the dates run backwards");
  expect_paths(text, {short_, short_}, {"a", "b"}, {.oldest_first = true});
  expect_message("series,x\na,0\n,1\na,2\n", "line 3: column 0 ('series') is empty");
}

TEST_F(Collections, TsWithTimeStamps) {
  const std::string tags = "@timeStamps true\n@classLabel true a b\n@data\n";
  expect_paths(tags +
                   "(2020-01-01 00:00:00,0),(2020-01-01 00:01:00,0.5),(2020-01-01 00:02:00,1):a\n"
                   "(9,0), (10, 0.5):b\n",
               {up_, short_}, {"a", "b"});
  expect_message(tags + "(1,0.5),(0,0):a\n", "run backwards");
  expect_paths(tags + "(1,0.5),(0,0):a\n", {short_}, {"a"}, {.oldest_first = true});
  const std::string uneven = tags + "(0,1),(1,2),(2,3):(0,4),(2,5),(3,6):a\n";
  expect_message(uneven, "other time stamps");
  expect_paths(uneven, {Path{{1, 4}, {3, 5}}}, {"a"}, {.missing = Missing::skip});
}

TEST_F(Collections, TsWithHolesAndPadding) {
  const std::string text = "@classLabel true a b\n@data\n0,?,0.5:a\n0,0.5,NaN:b\n";
  expect_message(text, "line 3: a value of channel 0 holds '?'");
  expect_paths(text, {short_, short_}, {"a", "b"}, {.missing = Missing::skip});
  expect_paths("@data\n0,0.5,1\n0,0.5,?\n", {up_, short_}, {});
}

}  // namespace
}  // namespace freesig::io
