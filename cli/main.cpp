#include <cstdio>
#include <exception>
#include <new>

#include "freesig/cli/console.hpp"
#include "freesig/cli/program.hpp"

int main(int argc, char** argv) {
  try {
    return freesig::cli::run_program(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("freesig: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "freesig: %s\n", freesig::printable(error.what()).c_str());
  }
  return 2;
}
