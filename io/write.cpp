#include "freesig/io/write.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <system_error>

#include "freesig/core/error.hpp"
#include "freesig/io/npy.hpp"

namespace freesig::io {
namespace {

namespace fs = std::filesystem;
using Pieces = std::initializer_list<std::string_view>;

[[noreturn]] void cannot_write(const std::string& file, int cause) {
  throw InputError(
      fmt::format("cannot write {}: {}", file, std::generic_category().message(cause)));
}

// Holds back Ctrl-C and its kin, so that no temporary file is left behind.
class DeferredSignals {
 public:
  DeferredSignals() {
    sigset_t deferred;
    sigemptyset(&deferred);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ}) {
      sigaddset(&deferred, signal);
    }
    pthread_sigmask(SIG_BLOCK, &deferred, &previous_);
  }
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

// Writes and closes. On failure errno holds the cause.
bool drain(std::FILE* stream, Pieces pieces, bool to_disk) {
  if (stream == nullptr) {
    return false;
  }
  bool good = true;
  for (const std::string_view piece : pieces) {
    good = good && (piece.empty() || std::fwrite(piece.data(), piece.size(), 1, stream) == 1);
  }
  good = good && std::fflush(stream) == 0 && (!to_disk || fsync(fileno(stream)) == 0);
  return std::fclose(stream) == 0 && good;
}

// Where the bytes end up: a link is followed, not replaced.
fs::path destination(const std::string& file) { return fs::weakly_canonical(fs::absolute(file)); }

void write_pieces(const std::string& file, Pieces pieces) {
  require_writable(file);
  if (fs::is_other(file)) {  // A pipe or a device cannot be replaced.
    if (!drain(std::fopen(file.c_str(), "wb"), pieces, false)) {
      cannot_write(file, errno);
    }
    return;
  }
  const fs::path target = destination(file);
  const fs::path temporary =
      target.parent_path() / fmt::format(".freesig-{}-{}", getpid(), gettid());
  const DeferredSignals deferred;
  std::FILE* const stream = std::fopen(temporary.c_str(), "wbx");
  if (struct stat earlier{}; stream != nullptr && stat(target.c_str(), &earlier) == 0) {
    fchmod(fileno(stream), earlier.st_mode);
  }
  if (!drain(stream, pieces, true) || std::rename(temporary.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    std::remove(temporary.c_str());
    cannot_write(file, cause);
  }
}

template <class T, class Show>
std::string csv_text(const Matrix<T>& matrix, Show show) {
  std::string text;
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    for (std::size_t j = 0; j < matrix.columns(); ++j) {
      text += show(matrix(i, j));
      text += j + 1 < matrix.columns() ? ',' : '\n';
    }
  }
  return text;
}

}  // namespace

void require_writable(const std::string& file) {
  if (file.empty()) {
    throw InputError("the name of the output file is empty");
  }
  if (fs::is_directory(file) || file.ends_with('/')) {
    cannot_write(file, EISDIR);
  }
  if ((fs::exists(file) && access(file.c_str(), W_OK) != 0) ||
      (!fs::is_other(file) && access((destination(file).parent_path() / "").c_str(), W_OK) != 0)) {
    cannot_write(file, errno);
  }
}

void write_file(const std::string& file, std::string_view contents) {
  write_pieces(file, {contents});
}

void write_npy(const std::string& file, const std::vector<std::size_t>& shape,
               std::span<const double> values) {
  write_pieces(file, {npy_header(shape),
                      {reinterpret_cast<const char*>(values.data()), values.size_bytes()}});
}

void write_matrix(const std::string& file, const Matrix<double>& matrix) {
  if (file.ends_with(".npy")) {
    write_npy(file, {matrix.rows(), matrix.columns()}, matrix.entries());
  } else {
    write_file(file, csv_text(matrix, [](double x) { return fmt::format("{}", x); }));
  }
}

void write_matrix(const std::string& file, const Matrix<Rational>& matrix) {
  if (file.ends_with(".npy")) {
    throw InputError(file + ": .npy cannot hold exact fractions; name a .csv file");
  }
  write_file(file, csv_text(matrix, [](const Rational& x) { return x.to_string(); }));
}

void write_csv(const std::string& file, const Matrix<std::string>& matrix) {
  write_file(file, csv_text(matrix, std::identity()));
}

}  // namespace freesig::io
