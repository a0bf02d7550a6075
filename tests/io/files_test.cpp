#include "freesig/tests/support/files.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>

#include "freesig/core/error.hpp"
#include "freesig/io/read.hpp"
#include "freesig/io/write.hpp"
#include "freesig/tests/support/generators.hpp"

namespace freesig::io {
namespace {

using namespace std::string_literals;

class Files : public testing::Test {
 protected:
  // The file format, spelled out apart from the writer.
  std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                  const std::string& fortran_order = "False") {
    const std::string header = "{'descr': " + type + ", 'fortran_order': " + fortran_order +
                               ", 'shape': " + shape + ", }\n";
    return folder_.write(
        "a.npy", "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data);
  }

  static void expect_points(const std::string& source, const Path& expected,
                            const ReadOptions& options = {}) {
    EXPECT_EQ(read_path(source, options).exact_points(), expected.exact_points());
  }

  static void expect_error(const std::string& source, const std::string& cause) {
    EXPECT_THAT([&] { read_path(source); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
  }

  test::ScratchFolder folder_;
};

TEST_F(Files, NpyOfEveryNumericType) {
  const Path expected{{Rational(-3, 2)}};
  expect_points(npy("'<f8'", "(1,)", "\0\0\0\0\0\0\xF8\xBF"s), expected);
  expect_points(npy("'>f8'", "(1,)", "\xBF\xF8\0\0\0\0\0\0"s), expected);
  expect_points(npy("'>f4'", "(1, 1)", "\xBF\xC0\0\0"s), expected);
  expect_points(npy("'<f2'", "(1L, 1L)", "\0\xBE"s), expected);
  expect_points(npy("'<f2'", "(1,)", "\1\0"s), Path{{Rational(1, 1 << 24)}});
  expect_points(npy("'|i1'", "(1,)", "\xFE"), Path{{-2}});
  expect_points(npy("'>i2'", "(1,)", "\xFF\0"s), Path{{-256}});
  expect_points(npy("'<u8'", "(1,)", std::string(8, '\xFF')), Path{{~0UL}});
}

TEST_F(Files, NpyInEitherOrder) {
  expect_points(npy("'|u1'", "(3, 2)", "\1\2\3\4\5\6"), Path{{1, 2}, {3, 4}, {5, 6}});
  expect_points(npy("'|u1'", "(3, 2)", "\1\2\3\4\5\6", "True"), Path{{1, 4}, {2, 5}, {3, 6}});
  expect_points(npy("'|u1'", "(2, 3)", "\1\2\3\4\5\6"), Path{{4, 1}, {5, 2}, {6, 3}},
                {.columns = {"1", "0"}, .transpose = true});
  const std::string eight = "\1\2\3\4\5\6\7\10";
  expect_points(npy("'|u1'", "(2, 2, 2)", eight) + ":1", Path{{5, 6}, {7, 8}});
  expect_points(npy("'|u1'", "(2, 2, 2)", eight, "True") + ":1", Path{{2, 6}, {4, 8}});
}

TEST_F(Files, NpyWithPaddingAndHoles) {
  const std::string one = "\0\x3C"s;
  const std::string two = "\0\x40"s;
  const std::string nan = "\0\x7E"s;
  const std::string file = npy("'<f2'", "(2, 3, 1)", one + two + nan + two + nan + one);
  expect_points(file + ":0", Path{{1}, {2}});
  expect_error(file + ":1", "path 1: point 1, channel 0 is nan");
  expect_points(file + ":1", Path{{2}, {1}}, {.missing = Missing::skip});
  expect_error(npy("'<f2'", "(2, 2)", one + one + two + nan), "--missing skip");
}

TEST_F(Files, NpyWithChannelsFirst) {
  const std::string file = npy("'|u1'", "(2, 1, 3)", "\0\0\0\1\2\3"s);
  expect_error(file + ":0", "--transpose");
  expect_points(file + ":1", Path{{1}, {2}, {3}}, {.transpose = true});
  expect_points(file + ":1", Path{{1, 2, 3}}, {.transpose = false});
}

TEST_F(Files, NpyThatCannotBeAPath) {
  expect_error(npy("'<f8'", "(2, 2)", std::string(31, '\0')), "a.npy: the .npy file is truncated");
  expect_error(npy("'|u1'", "(1,)", "\1\2"), "more than one array");
  expect_error(npy("'|u1'", "(4294967296, 4294967296)", ""), "truncated");
  expect_error(npy("'|O'", "(1,)", "pickle"), "object array");
  expect_error(npy("'<c16'", "(1,)", std::string(16, '\0')), "'<c16'");
  expect_error(npy("[('x', '<f8')]", "(1,)", std::string(8, '\0')), "structured");
  expect_error(npy("'|u1'", "(0, 2)", ""), "empty");
  expect_error(npy("'|u1'", "()", "\1"), "0 axes");
  expect_error(npy("'|u1'", "(-1,)", "\1"), "'shape'");
  expect_error(npy("'<f2'", "(2, 1, 1)", "\0\0\1\x7C"s) + ":1", "path 1: point 0, channel 0");
  expect_error(folder_.write("b.npy", "\x93NUMPY\1\0\x40"s), "truncated");
  expect_error(folder_.write("c.npy", "0,0\n1,1\n"), "not a .npy file");
}

TEST_F(Files, TsWithUnequalLengthsAndLabels) {
  const std::string file = folder_.write("a.ts",
                                         "# about\r\n@problemName a\r\n@classLabel true Up "
                                         "down\r\n@DATA\r\n0,0.5:1,2:Up\r\n\r\n7:8:down\r\n");
  const Collection collection = read_collection(file);
  EXPECT_THAT(collection.labels, testing::ElementsAre("Up", "down"));
  expect_points(file + ":0", Path{{0, 1}, {Rational(1, 2), 2}});
  expect_points(file + ":1", Path{{8}}, {.columns = {"1"}});
  expect_error(file, "collection of 2 paths");
  expect_error(file + ":2", "positions are 0 to 1");
  expect_points(folder_.write("b", "@classLabel false\n@data\n1:2\n"), Path{{1, 2}});
  expect_points(folder_.write("c", "@targetLabel true\n@data\n1:2\n"), Path{{1}});
}

TEST_F(Files, TsThatIsDamaged) {
  const auto ts = [this](const std::string& text) { return folder_.write("a.ts", text) + ":0"; };
  expect_error(ts("1,2:3,4\n"), "line 1: a .ts file needs a line @data");
  expect_error(ts("@data\n"), "no series");
  expect_error(ts("@data\n1,2:3\n"), "line 2: channel 1 has 1 values, not 2");
  expect_error(ts("@data\n1,?\n"), "line 2: a value of channel 0 holds '?'");
  expect_error(ts("@data\n1:2\n3\n"), "line 3: this series has 1 channels, not 2");
  expect_error(ts("@classLabel true a\n@data\n1:b\n"), "label 'b'");
  expect_error(ts("@equalLength true\n@seriesLength 3\n@data\n1,2\n"), "2 values, not 3");
  expect_error(ts("@timeStamps true\n@data\n0,1\n"), "is not (time stamp,value)");
}

TEST_F(Files, TsFromTheArchive) {
  SKIP_WITHOUT_SHARED();
  const Collection vowels = read_collection(test::shared_file("data/JapaneseVowels_TRAIN.ts"));
  EXPECT_EQ(vowels.paths.size(), 270);
  EXPECT_EQ(vowels.paths[0].channels(), 12);
  EXPECT_EQ(vowels.paths[0].exact_points()(1, 0), Rational(1891651, 1000000));
}

TEST_F(Files, FolderInNumericOrder) {
  folder_.write("p10.csv", "10,0\n");
  folder_.write("p2.TXT", "2 0\n");
  folder_.write(".hidden.csv", "junk");
  folder_.write("notes.md", "junk");
  std::vector<std::string> warnings;
  const ReadOptions options{.warn = [&](const std::string& text) { warnings.push_back(text); }};
  expect_points(folder_.path() + ":1", Path{{10, 0}}, options);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("notes.md")));
  folder_.write("p3.csv", "3\n");
  EXPECT_THAT([&] { read_collection(folder_.path()); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("p3.csv: the paths have")));
}

TEST_F(Files, FolderWhoseFilesOrderTheirChannelsDifferently) {
  folder_.write("a.csv", "x,y\n1,2\n");
  folder_.write("b.csv", "Y,X\n2,1\n");
  EXPECT_THAT(
      [&] { read_collection(folder_.path()); },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("b.csv: this file has 'y' where")));
  const std::vector<Path> paths = read_collection(folder_.path(), {.columns = {"x", "y"}}).paths;
  EXPECT_EQ(paths[0].exact_points(), paths[1].exact_points());
}

TEST_F(Files, NameThatEndsLikeAPosition) {
  expect_points(folder_.write("run:7", "1,2\n"), Path{{1, 2}});
  expect_error(folder_.path("absent.csv:7"), "absent.csv: No such file");
}

TEST_F(Files, WrittenMatricesReadBack) {
  const Path path{{Rational(1, 3), -2}, {Rational::parse("1e-300"), Rational(1, 10)}};
  write_matrix(folder_.path("exact.csv"), path.exact_points());
  expect_points(folder_.path("exact.csv"), path);
  for (const char* name : {"doubles.csv", "doubles.npy"}) {
    write_matrix(folder_.path(name), path.rounded_points());
    EXPECT_EQ(read_path(folder_.path(name)).rounded_points(), path.rounded_points());
  }
  EXPECT_EQ(test::contents_of(folder_.path("doubles.npy")).size(), 128 + 4 * 8);
}

TEST_F(Files, FailedWriteLeavesTheEarlierFileWhole) {
  const std::string file = folder_.write("out", "earlier");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  std::string message;
  try {
    write_file(file, std::string(5000, 'x'));
  } catch (const InputError& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, testing::HasSubstr("File too large"));
  EXPECT_EQ(test::contents_of(file), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 1);
}

TEST_F(Files, WriteKeepsLinksAndPermissions) {
  namespace fs = std::filesystem;
  const std::string file = folder_.write("private", "earlier");
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(file, folder_.path("link"));
  write_file(folder_.path("link"), "later");
  EXPECT_EQ(test::contents_of(file), "later");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THROW(require_writable(folder_.path("absent/out")), InputError);
  EXPECT_THROW(require_writable(file + "/out"), InputError);
  EXPECT_THROW(require_writable(folder_.path()), InputError);
}

}  // namespace
}  // namespace freesig::io
