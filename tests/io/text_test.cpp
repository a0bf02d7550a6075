#include <gmock/gmock.h>

#include "freesig/core/error.hpp"
#include "freesig/io/table_file.hpp"
#include "freesig/tests/support/generators.hpp"

namespace freesig::io {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Path& clean_path() {
  static const Path path{{0, Rational(1, 2)}, {Rational(-5, 4), 2}, {3, Rational(1, 10)}};
  return path;
}

Path parse_text_path(const std::string& text, const ReadOptions& options) {
  const TableFile file(read_records(text, options), options);
  EXPECT_EQ(file.size(), 1);
  return file.path(0, options);
}

void expect_path(const std::string& text, const ReadOptions& options = {},
                 const Path& expected = clean_path()) {
  SCOPED_TRACE(text);
  try {
    EXPECT_EQ(parse_text_path(text, options).exact_points(), expected.exact_points());
  } catch (const Error& error) {
    ADD_FAILURE() << error.what();
  }
}

void expect_refusal(const std::string& text, const std::string& cause, const std::string& detail,
                    const ReadOptions& options = {}) {
  EXPECT_THAT([&] { parse_text_path(text, options); },
              ThrowsMessage<Error>(AllOf(HasSubstr(cause), HasSubstr(detail))))
      << text;
}

std::string warnings_for(const std::string& text) {
  std::string warnings;
  parse_text_path(text, {.warn = [&](const std::string& message) { warnings += message; }});
  return warnings;
}

TEST(TextPath, IsTheSameHoweverItWasSaved) {
  for (const char* text : {
           "0,0.5\n-1.25,2\n3,0.1\n",
           "0,1/2\n-5/4,2\n3,1/10",
           "\xEF\xBB\xBFx,y\r\n0,0.5\r\n-1.25,2\r\n3,0.1\r\n",
           "0,0.5\r-1.25,2\r3,0.1\r",
           "x;y\n0;0,5\n-1,25;2\n3;0,1\n",
           "0;0.5\n-1.25;2\n3;0.1\n",
           "0\t0,5\n-1,25\t2\n3\t0,1\n",
           "0 0,5\n-1,25 2\n3 0,1\n",
           "  0     0.5 \n -1.25\t2\n  3     0.1\n",
           "0, 0.5\n-1.25, 2\n3, 0.1\n",
           "0,\t0.5\n-1.25,\t2\n3,\t0.1\n",
           "0|0.5\n\u22121.25|2\n3|0.1\xC2\xA0\n",
           "\"x, m\",\"y\n\"\"up\"\"\"\n\"0\",\"0,5\"\n\"-1,25\",\"2\"\n\"3\",\"0,1\"\n",
           "# it's \"quoted\n0,0.5 # start\n\n# turn\n-1.25,2\n,\n3,0.1\n\n",
           "A walk; day 2,\n\nL\xC3\xA4nge,H\xF6he\n0,0.5\n-1.25,2\n3,0.1\n",
           "A walk\n0,0.5\n-1.25,2\n3,0.1\n",
           "x,y,\n0,0.5,\n-1.25,2\n3,0.1,,\n",
           ",x,y\n,0,0.5\n,-1.25,2\n,3,0.1\n",
           "# x y\n0.000000000000000000e+00 5.000000000000000000e-01\n-1.25e+00 2e0\n3e0 1E-01\n",
       }) {
    expect_path(text);
  }
}

TEST(TextPath, MayBeOnePointOrOneChannel) {
  expect_path("1,2\n", {}, Path{{1, 2}});
  expect_path("x\n1.5\n2\n", {}, Path{{Rational(3, 2)}, {2}});
  expect_path("x\n1,5\n2\n", {.decimal_comma = true}, Path{{Rational(3, 2)}, {2}});
}

TEST(TextPath, PicksColumnsByNameOrNumber) {
  const std::string text = "Note,H\xC3\x96HE,x\n\"a, b\",0.5,0\n,2,-1.25\nc,0.1,3\n";
  expect_path(text, {.columns = {"X", "h\xC3\xB6he"}});
  expect_path(text, {.columns = {"2", "1"}});
  expect_path("# t x y\n7 0 0.5\n8 -1.25 2\n9 3 0.1\n", {.columns = {"x", "Y"}});
  expect_path("7 0 0.5\n8 -1.25 2\n9 3 0.1\n", {.columns = {"1-2"}});
  expect_refusal(text, "no column 'z'", "'Note'", {.columns = {"z"}});
  expect_refusal(text, "no column '3'", "0 to 2", {.columns = {"3"}});
  expect_refusal("x,x\n1,2\n", "several columns", "number", {.columns = {"x"}});
}

TEST(TextPath, NamesTheLineAndTheCause) {
  expect_refusal("", "no points", "");
  expect_refusal("x,y\n", "no points", "line 1");
  expect_refusal("0,0\n\n1,2,3\n", "line 3", "ragged");
  expect_refusal("0,0\n1\n2,2\n", "line 2", "ragged");
  expect_refusal("x,y\n0,0\n1,\n", "line 3", "column 1 ('y') is empty");
  expect_refusal("1\t\t3\n4\t5\t6\n", "line 1", "is empty");
  expect_refusal("0,0\n1,NaN\n", "line 2", "not a finite number");
  expect_refusal("nan,nan\n0,0\n", "line 1", "not a finite number");
  expect_refusal("0,0\n#N/A,1\n", "line 2", "not a finite number");
  expect_refusal("0,0\n#####,1\n2,2\n", "line 2", "not a number");
  expect_refusal("0,0\nx,y\n1,1\n", "line 2", "'x', which is not a number");
  expect_refusal("1.5x\n2\n", "line 1", "--header");
  expect_refusal("0,0\n1,1/0\n", "line 2", "'1/0'");
  expect_refusal("0,0\n1,1e999999999\n", "line 2", "limit of 5000");
  expect_refusal("0,0\n\"1,1\n2,2\n", "line 2", "never closed");
  expect_refusal("1 234\t2\n2 345\t3\n", "line 1", "'1 234'");
  expect_refusal(std::string("1\0,\0", 4), "UTF-16", "UTF-8");
}

TEST(TextPath, UsesNoColumnOrRowByAccident) {
  expect_refusal("x,who,y\n0,ann,1\n2,bob,3\n", "column 1 ('who') holds text", "--columns 0,2");
  expect_refusal("2024-01-01,0,1\n2024-01-02,2,3\n", "holds dates", "--columns 1-2");
  expect_refusal("Date,x\n20240101,0\n20240102,1\n", "holds dates", "--columns 1");
  expect_refusal(",x,y\n0,0,1\n1,2,3\n", "row index", "--columns 1-2");
  expect_refusal(",0,1\n0,0,1\n1,2,3\n", "row index", "--columns 1-2");
  expect_refusal("#,x,y\n1,0,1\n2,2,3\n", "row index", "--columns 1-2");
  expect_refusal("\"x\" \"y\"\n\"1\" 0 1\n\"2\" 2 3\n", "2 names", "3 values");
  expect_refusal("x,y\n-,%\n1,2\n", "line 2", "units");
  expect_refusal("who,x\nann,1\nTotal,1\n", "line 3", "summary", {.columns = {"x"}});
}

TEST(TextPath, AsksAboutAMixedFirstRow) {
  const std::string text = "x,2020\n0,0.5\n-1.25,2\n3,0.1\n";
  expect_refusal(text, "line 1: the first row mixes numbers and text", "--header");
  expect_path(text, {.header = true});
  expect_path(text, {.skip_lines = 1});
  expect_path("x,y\n0,0.5\n-1.25,2\n3,0.1\n", {.header = true});
  expect_refusal("x,y\n0,1\n", "line 1", "not a number", {.header = false});
}

TEST(TextPath, AsksAboutDoubtfulDecimalMarks) {
  expect_refusal("1,234\t5\n", "thousands", "--decimal-comma");
  expect_refusal("1.234;5\n", "thousands", "--no-decimal-comma");
  expect_refusal("1.5;2,5\n", "'2,5' has a comma", "--decimal-comma");
  expect_refusal("x\n1,5\n2,25\n", "single name", "--decimal-comma");
  const Path grouped{{Rational(2469, 2), 5000}};
  expect_path("1.234,5;5.000\n", {.decimal_comma = true}, grouped);
  expect_path("\"1,234.5\",\"5,000\"\n", {.decimal_comma = false}, grouped);
  expect_refusal("1.5;2\n", "'1.5'", "not a number", {.decimal_comma = true});
}

TEST(TextPath, MindsTheOrderOfDates) {
  const auto dated = [](const std::vector<std::string>& dates) {
    return dates[0] + ";0;0.5\n" + dates[1] + ";-1.25;2\n" + dates[2] + ";3;0.1\n";
  };
  for (const std::vector<std::string>& dates : std::vector<std::vector<std::string>>{
           {"2023-12-31", "2024-01-02", "2024-02-01"},
           {"31.12.2023", "02.01.2024", "01.02.2024"},
           {"12/31/23", "1/2/24", "2/1/24"},
           {"Dec 31, 2023", "2 Jan 2024", "1-Feb-2024"},
           {"2023-12", "2024-01", "2024-02"},
           {"2024-01-01T09:59:59.5Z", "2024-01-01T10:00:00Z", "2024-01-02T01:00:00Z"},
           {"12:30 AM", "11:00 AM", "1:15 PM"},
           {"12/2023", "1/2024", "2/2024"},
           {"3. Januar 2024 11:00 a.m.", "3 Sept 2024 11:00 a.m.", "3 Sept 2024 1:00 p.m."},
           {"Dec-23", "Jan-24", "Feb-24"},
           {"2023Q4", "2024Q1", "2024Q2"},
           {"2023-W52", "2024-W01", "2024-W10"},
           {"Sunday, December 31st, 2023", "Tue 2 Jan 2024", "Thu Feb  1 09:00:00 2024"},
           {"20231231T235959Z", "20240101T000000Z", "20240101T013000+0100"},
           {"1703980800000", "1704153600000", "1706745600000"},
           {"59:58.5", "59:59.5", "100:00:00"},
           {"2024-11-03T01:30:00-04:00", "2024-11-03T01:00:00-05:00", "2024-11-03T06:10:00Z"},
           {"2024-01-02 12:00 +0530", "2024-01-02 09:00 UTC+2", "2024-01-02 07:00:00,5 GMT"},
           {"2024-11-03 01:30 EDT", "2024-11-03 01:00 EST", "2024-11-03 01:30 EST"},
           {"2024-01-02 11:30 America/New_York", "2024-01-02 12:30 America/New_York",
            "2024-01-02 1:30 PM America/New_York"},
           {"2024-11-03 01:30 America/New_York", "2024-11-03 01:00 America/New_York",
            "2024-11-03 02:00 America/New_York"},
           {"2024-07-02 23:00 Asia/Tokyo", "2024-07-02 16:30 Europe/Amsterdam",
            "2024-07-02 11:00 America/New_York"},
           {"2024-01-02 11:30 Camp time", "2024-01-02 12:30 Camp time",
            "2024-01-02 13:30 Camp time"}}) {
    const std::string backwards = dated({dates[2], dates[1], dates[0]});
    expect_path(dated(dates), {.columns = {"1-2"}, .oldest_first = true});
    expect_refusal(backwards, "run backwards", "--oldest-first", {.columns = {"1-2"}});
    expect_path(backwards, {.columns = {"1-2"}, .keep_order = true});
    expect_path(backwards, {.columns = {"1-2"}, .oldest_first = true}, clean_path().reversed());
  }
  expect_refusal(dated({"2024-01-01", "2024-01-03", "2024-01-02"}), "line 3", "earlier than",
                 {.columns = {"1-2"}, .oldest_first = true});
}

TEST(TextPath, LeavesNoOrderUnchecked) {
  const ReadOptions x{.columns = {"x"}};
  expect_refusal("when,x\n2024-01-02T10:00-05:00,0\n2024-01-02T11:00+01:00,1\n", "line 3",
                 "backwards", x);
  expect_refusal("when,x\n2024-01-02 10:00 IST,0\n2024-01-02 11:00 JST,1\n", "line 3", "zone", x);
  expect_refusal("Date,Time,x\n2024-01-02,11:00,0\n2024-01-02,10:00,1\n", "line 3", "backwards", x);
  expect_path("Time,Date,x\n23:00,2024-01-02,0\n01:00,2024-01-03,1\n", x, Path{{0}, {1}});
  expect_refusal("Date,x\n2 Oct 2024,0\n1 Oct 2024,1\n", "line 3", "backwards", x);
  expect_refusal("Date,x\n2-Okt-2024,0\n1-Okt-2024,1\n", "line 2", "not a date in a known form", x);
  expect_refusal("Date,x\n2024-02-28,0\n2024-02-30,1\n", "line 3", "not a date", x);
}

TEST(TextPath, TakesNoDateForANumber) {
  for (const char* text :
       {"Month,x\n1/2024,0\n2/2024,1\n", "1/2024,0\n2/2024,1\n", "a,x\n2024/1,0\n2024/2,1\n",
        "Month,x\n1/24,0\n2/24,1\n", "a,x\n01/24,0\n02/24,1\n", "Month,x\n1.2024,0\n2.2024,1\n",
        "20240102,0\n20240103,1\n", "Open time,x\n1704153600000,0\n1704240000000,1\n",
        "1704153600.5,0\n1704153601.5,1\n", "timestamp_ms,x\n5,0\n6,1\n"}) {
    expect_refusal(text, "holds dates", "--columns 1");
    expect_path(text, {.columns = {"1"}}, Path{{0}, {1}});
  }
  expect_refusal("Unix Timestamp,Date,Close\n1704153600,2024-01-02,0\n1704240000,2024-01-03,1\n",
                 "holds dates", "--columns 2");
  expect_path("1/3,0\n1/2024,1\n", {}, Path{{Rational(1, 3), 0}, {Rational(1, 2024), 1}});
  expect_path("2/2024\n1/2024\n", {.columns = {"0"}},
              Path{{Rational(1, 1012)}, {Rational(1, 2024)}});
}

TEST(TextPath, ReadsHeadersOfSeveralRows) {
  const std::string days = "2024-01-02,0,0.5\n2024-01-03,-1.25,2\n2024-01-04,3,0.1\n";
  for (const char* header :
       {"Price,Close,Open\nTicker,ABC,ABC\nDate,,\n", "Ticker,ABC,ABC\nPrice,Close,Open\nDate,,\n",
        ",Close,Open\n,ABC,ABC\n", "Day,Close,Open\nUTC,USD,EUR\n"}) {
    expect_path(header + days, {.columns = {"Close", "Open"}});
    expect_refusal(header + days, "holds dates", "--columns 1-2");
  }
  expect_path("Price,Close,Open,\nTicker,ABC,ABC,\nDate,,,\n2024-01-02,1,2,\n",
              {.columns = {"Open"}}, Path{{2}});
  const std::string tickers = "Price,Close,Close\nTicker,A,B\nDate,,\n" + days;
  expect_path(tickers, {.columns = {"Close A", "B"}});
  expect_refusal(tickers, "several columns", "'Close'", {.columns = {"Close"}});
}

TEST(TextPath, SkipsHolesOnRequest) {
  const std::string text =
      "Day,x,y,z\n2024-01-01,,,\n2024-01-02,0,0.5,\n2024-01-03,NaN,7,1\n2024-01-04,-1.25,2,1\n"
      "2024-01-05,3,0.1,1\n2024-01-06,4,#N/A,1\n";
  expect_refusal(text, "line 2", "--missing skip", {.columns = {"x", "y"}});
  expect_path(text, {.columns = {"x", "y"}, .missing = Missing::skip});
  expect_refusal("0,0\n1,inf\n", "line 2", "not a finite", {.missing = Missing::skip});
  expect_refusal("0,NA\nNA,1\n", "every point has a hole", "", {.missing = Missing::skip});
}

TEST(TextPath, AsksWhichWayRoundAWideTableIs) {
  expect_refusal("0,0.6,1,0.3,0.2\n", "1 point in 5 channels", "--transpose");
  expect_refusal("1 2 3 4 5 6 7 8\n8 7 6 5 4 3 2 1\n", "2 points in 8 channels", "--transpose");
  expect_path("1,2,3\n", {.transpose = true}, Path{{1}, {2}, {3}});
  expect_path("1,2,3\n", {.transpose = false}, Path{{1, 2, 3}});
  expect_refusal("t0,t1,t2,t3\n1,2,3,4\n", "1 point in 4 channels", "--transpose");
  expect_path("t0,t1,t2,t3\n1,2,3,4\n", {.transpose = true}, Path{{1}, {2}, {3}, {4}});
  expect_path("0,0,0\n", {}, Path{{0, 0, 0}});
}

TEST(TextPath, WarnsOfLikelyMistakes) {
  EXPECT_EQ(warnings_for("x,y\n0,0\n1,2\n"), "");
  EXPECT_THAT(warnings_for("0,1\n0.5,0.25\n"), HasSubstr("--header"));
  EXPECT_THAT(warnings_for("0,5\n1,3\n2,8\n3,1\n4,4\n"), HasSubstr("counts the rows"));
  EXPECT_THAT(warnings_for("1,05\n2,5\n"), HasSubstr("--decimal-comma"));
  EXPECT_THAT(warnings_for("Walk\nx,y\n0,0\n"), HasSubstr("line 1 is taken as a title"));
}

TEST(TextPath, Transposes) {
  expect_path("0,-1.25,3\n0.5,2,0.1\n", {.transpose = true});
  expect_path("y,0.5,2,0.1\nx,0,-1.25,3\n", {.columns = {"x", "y"}, .transpose = true});
  expect_refusal("1,2\n3\n", "line 2", "--transpose", {.transpose = true});
}

}  // namespace
}  // namespace freesig::io
