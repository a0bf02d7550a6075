#pragma once

#include <cstddef>
#include <vector>

#include "freesig/oracle/cases/shapes.hpp"
#include "freesig/oracle/check.hpp"
#include "freesig/oracle/protocol.hpp"
#include "freesig/oracle/serve.hpp"

// Right, rough and wrong kernels for the oracle to judge.
namespace freesig::oracle {

using P = const Points&;

inline double true_kernel(Kind kind, P x, P y) {
  const Reply reply = own_reply(pair_request(kind, x, y), 1e-12, {.threads = 1});
  if (reply.unsupported) {
    throw Unsupported(reply.reason);
  }
  return reply.values[0].nearest;
}

inline double sig(P x, P y) {
  if (variation(x) * variation(y) > 2500) {
    throw Unsupported("slow, and far past the range of a float");
  }
  return true_kernel(Kind::sig, x, y);
}

// Long paths would only slow these tests: the cost is cubic.
inline void decline_long(P x, P y) {
  if (x.rows() + y.rows() > 260 || variation(x) + variation(y) > 30) {
    throw Unsupported("too long");
  }
}

inline double sd(P x, P y) {
  decline_long(x, y);
  return true_kernel(Kind::sd, x, y);
}

inline double step_product(P x, std::size_t i, P y, std::size_t j) {
  double sum = 0;
  for (std::size_t c = 0; c < x.columns(); ++c) {
    sum += (x(i, c) - x(i - 1, c)) * (y(j, c) - y(j - 1, c));
  }
  return sum;
}

inline double eq47_as_printed(P x, P y) {
  if (x.rows() + y.rows() > 800) {
    throw Unsupported("too long");
  }
  const Points path = continued(x, backwards(y));
  std::vector<double> k{1};
  for (std::size_t b = 1; b < path.rows(); ++b) {
    double next = k.back();
    for (std::size_t a = 1; a < b; ++a) {
      next -= k[a] * step_product(path, a, path, b);
    }
    k.push_back(next / (1 + step_product(path, b, path, b)));
  }
  return k.back();
}

inline double goursat(P x, P y) {
  if (x.rows() * y.rows() > 50'000) {
    throw Unsupported("too long");
  }
  Matrix<double> k(x.rows(), y.rows(), 1);
  for (std::size_t i = 1; i < x.rows(); ++i) {
    for (std::size_t j = 1; j < y.rows(); ++j) {
      const double g = step_product(x, i, y, j);
      k(i, j) = (k(i - 1, j) + k(i, j - 1)) * (1 + g / 2 + g * g / 12) -
                k(i - 1, j - 1) * (1 - g * g / 12);
    }
  }
  return k(x.rows() - 1, y.rows() - 1);
}

}  // namespace freesig::oracle
