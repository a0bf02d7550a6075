#include <gmock/gmock.h>

#include "freesig/core/error.hpp"
#include "freesig/io/read.hpp"
#include "freesig/io/write.hpp"
#include "freesig/tests/support/files.hpp"

namespace freesig::io {
namespace {

Matrix<Rational> timed_points(const std::string& text, const std::string& times,
                              ReadOptions options = {}) {
  test::ScratchFolder folder;
  options.times = times;
  return read_collection(folder.write("file", text), options).paths.back().exact_points();
}

Matrix<Rational> two_points(const Rational& first_time, const Rational& second_time) {
  return Path{{5, first_time}, {7, second_time}}.exact_points();
}

TEST(Times, BecomeTheLastChannel) {
  EXPECT_EQ(timed_points("t,x\n0.1,5\n1/3,7\n", "t"), two_points(Rational(1, 10), Rational(1, 3)));
  EXPECT_EQ(timed_points("t;x;y\n0,5;5;1\n2,5;7;1\n", "T", {.columns = {"t", "x"}}),
            two_points(Rational(1, 2), Rational(5, 2)));
  EXPECT_EQ(timed_points("id,t,x\na,0,0\nb,2,5\na,1,0\nb,9,7\n", "t"), two_points(2, 9));
  EXPECT_EQ(timed_points("time,x\n1700000000,5\n1700000060,7\n", "time"),
            two_points(1'700'000'000, 1'700'000'060));
  EXPECT_EQ(timed_points("@data\n2,9:5,7\n", "0"), two_points(2, 9));
  EXPECT_EQ(timed_points("@timeStamps true\n@data\n(2,5),(4,?),(9,7)\n", "stamps",
                         {.missing = Missing::skip}),
            two_points(2, 9));
  const test::ScratchFolder folder;
  write_npy(folder.path("a.npy"), {2, 2}, std::vector<double>{2, 5, 9, 7});
  EXPECT_EQ(read_path(folder.path("a.npy"), {.times = "0"}).exact_points(), two_points(2, 9));
}

TEST(Times, DatesAreSecondsFromTheFirst) {
  for (const char* rows :
       {"2024-02-28,5\n2024-03-01,7\n", "20240228,5\n20240301,7\n", "28.02.2024,5\n01.03.2024,7\n",
        "2024-02-28T01:00+01:00,5\n2024-03-01T00:00Z,7\n"}) {
    EXPECT_EQ(timed_points(std::string("date,x\n") + rows, "date"), two_points(0, 172'800)) << rows;
  }
  EXPECT_EQ(timed_points("day,hour,x\n2024-01-02,00:00:00.1,7\n2024-01-01,23:59:59,5\n", "day",
                         {.oldest_first = true}),
            two_points(0, Rational(11, 10)));
  EXPECT_EQ(timed_points("@timeStamps true\n@data\n(2024-01-01 10:00,5),(2024-01-01 10:01,7)\n",
                         "stamps"),
            two_points(0, 60));
}

TEST(Times, ThatAreInDoubtAreRefused) {
  const auto refuses = [](const char* text, const char* times, const char* cause) {
    EXPECT_THAT([&] { timed_points(text, times); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  };
  refuses("date,x\n01/02/2024,5\n01/03/2024,7\n", "date", "day or the month first");
  refuses("t,x\n2,5\n1,7\n", "t", "backwards");
  refuses("t,x\n1,5\n2,7\n", "time", "--times: there is no column");
  refuses("t,x\n1,5\n2,7\n", "0-1", "one column");
  refuses("t\n1\n2\n", "t", "channel");
  refuses("@data\n5,7\n", "stamps", "@timeStamps");
}

}  // namespace
}  // namespace freesig::io
