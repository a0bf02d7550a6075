#include "freesig/oracle/serve.hpp"

#include <algorithm>
#include <istream>
#include <ostream>

#include "freesig/core/error.hpp"
#include "freesig/numerics/features.hpp"
#include "freesig/numerics/gradient.hpp"
#include "freesig/numerics/gram.hpp"
#include "freesig/numerics/kernel.hpp"
#include "freesig/numerics/prefixes.hpp"
#include "freesig/numerics/statistics.hpp"
#include "freesig/oracle/protocol.hpp"
#include "freesig/oracle/rows.hpp"

namespace freesig::oracle {

Reply own_reply(const Request& request, double tolerance, const Control& control) {
  const std::vector<Path> xs(request.xs.begin(), request.xs.end());
  const std::vector<Path> ys(request.ys.begin(), request.ys.end());
  const KernelSpec& spec = request.spec;
  Reply reply;
  const auto append = [&](const Matrix<double>& numbers) {
    for (const double number : numbers.entries()) {
      reply.values.push_back({number});
    }
  };
  try {
    switch (request.quantity) {
      case Quantity::kernel:
        return {.values = {{kernel(xs[0], ys[0], spec, tolerance, control).value}}};
      case Quantity::mmd:
        return {.values = {{mmd2(xs, ys, spec, {.tolerance = tolerance}, control).value}}};
      case Quantity::gram:
        append(values(request.xs == request.ys ? gram(xs, spec, tolerance, control)
                                               : gram(xs, ys, spec, tolerance, control)));
        break;
      case Quantity::prefixes:
        append(prefix_kernels(xs[0], ys[0], spec, tolerance, control).values);
        break;
      case Quantity::scheme:
        return {.values = {{scheme_value(request.scheme, xs[0], ys[0], spec, request.refinement,
                                         control)}}};
      case Quantity::signature:
        append(signatures(xs, spec, control));
        break;
      case Quantity::log_signature:
      case Quantity::lyndon:
      case Quantity::lyndon_words:
        for (const Rational& coefficient : exact_row(request)) {
          reply.values.push_back({coefficient.to_double()});
        }
        if (!std::ranges::all_of(reply.values, &Value::is_finite)) {
          throw LimitError("a coefficient is past the range of doubles");
        }
        break;
      case Quantity::gradient:
        const Gradient derivatives = gradient(xs[0], ys[0], spec, tolerance, control);
        append(derivatives.x);
        append(derivatives.y);
    }
  } catch (const LimitError& error) {
    return {.unsupported = true, .reason = error.what()};
  }
  return reply;
}

void serve(const Implementation& implementation, std::istream& input, std::ostream& output) {
  for (std::string line; output && std::getline(input, line);) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) {
      continue;
    }
    Request request;
    Reply reply;
    try {
      parse_request(line, request);
      reply = implementation(request);
    } catch (const Error& error) {
      reply = Reply::after(Mishap::error, error.what());
    }
    output << reply_line(request, reply) << '\n' << std::flush;
  }
}

}  // namespace freesig::oracle
