#include "freesig/proofs_check/html/svg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace freesig::proofs::html {
namespace {

constexpr std::size_t colours = 8;
constexpr double plot_left = 46;
constexpr double plot_right = 384;
constexpr double plot_top = 10;
constexpr double plot_bottom = 220;

/// Points as (log2 x, log10 y).
struct Line {
  std::string name;
  std::vector<std::pair<double, double>> points;
};

struct Panel {
  std::string title;
  std::vector<Line> lines;
};

/// Maps a range of exponents, widened to whole ones, onto a range of the drawing.
struct Axis {
  double from;
  double to;
  double low = std::numeric_limits<double>::max();
  double high = std::numeric_limits<double>::lowest();

  void cover(double exponent) {
    low = std::min(low, std::floor(exponent));
    high = std::max(high, std::ceil(exponent));
  }
  [[nodiscard]] double span() const { return std::max(high - low, 1.0); }
  [[nodiscard]] double at(double exponent) const {
    return from + (to - from) * (exponent - low) / span();
  }
  [[nodiscard]] std::vector<int> ticks() const {
    std::vector<int> exponents;
    const int stride = static_cast<int>(std::ceil(span() / 8));
    for (int k = static_cast<int>(low); k <= high; k += stride) exponents.push_back(k);
    return exponents;
  }
};

std::vector<Panel> gather_panels(std::span<const Curve> curves, std::string_view default_title) {
  std::vector<Panel> panels;
  for (const Curve& curve : curves) {
    const std::size_t bar = curve.label.find(" | ");
    const bool titled = bar != std::string::npos;
    const std::string title = titled ? curve.label.substr(0, bar) : std::string(default_title);
    Line line{titled ? curve.label.substr(bar + 3) : curve.label, {}};
    for (std::size_t k = 0; k < std::min(curve.x.size(), curve.y.size()); ++k) {
      const std::pair point{std::log2(curve.x[k]), std::log10(std::abs(curve.y[k]))};
      if (std::isfinite(point.first + point.second)) line.points.push_back(point);
    }
    if (line.points.empty()) continue;
    auto panel = std::ranges::find(panels, title, &Panel::title);
    if (panel == panels.end()) panel = panels.insert(panel, {title, {}});
    panel->lines.push_back(std::move(line));
  }
  return panels;
}

std::string draw_grid(const Axis& across, const Axis& up) {
  std::string svg;
  for (const int k : across.ticks()) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}">{4:g}</text>)",
        across.at(k), plot_top, plot_bottom, plot_bottom + 16, std::ldexp(1.0, k));
  }
  for (const int k : up.ticks()) {
    svg += fmt::format(R"(<path class="grid" d="M{1} {0:.1f}H{2}"/>)"
                       R"(<text class="end" x="{3}" y="{0:.1f}" dy="4">1e{4}</text>)",
                       up.at(k), plot_left, plot_right, plot_left - 6, k);
  }
  return svg;
}

std::string draw_panel(const Panel& panel) {
  Axis across{plot_left, plot_right};
  Axis up{plot_bottom, plot_top};
  for (const Line& line : panel.lines) {
    for (const auto& [x, y] : line.points) {
      across.cover(x);
      up.cover(y);
    }
  }
  std::string svg = draw_grid(across, up);
  std::string legend;
  for (std::size_t k = 0; k < panel.lines.size(); ++k) {
    std::string corners;
    std::string dots;
    for (const auto& [x, y] : panel.lines[k].points) {
      corners += fmt::format("{:.1f},{:.1f} ", across.at(x), up.at(y));
      dots += fmt::format(
          R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5"><title>{:.4g}: {:.3g}</title></circle>)",
          across.at(x), up.at(y), std::exp2(x), std::pow(10.0, y));
    }
    svg +=
        fmt::format(R"(<g class="c{}"><polyline points="{}"/>{}</g>)", k % colours, corners, dots);
    legend += fmt::format(R"(<span class="key"><i class="c{}"></i>{}</span> )", k % colours,
                          escaped(panel.lines[k].name));
  }
  return fmt::format(R"(<figure class="plot"><figcaption>{0}</figcaption>)"
                     R"(<svg role="img" aria-label="{0}" viewBox="0 0 404 242">{1}</svg>)"
                     "<p>{2}</p></figure>\n",
                     escaped(panel.title), svg, legend);
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (std::string_view("<>&\"'").find(c) == std::string_view::npos) {
      safe += c;
    } else {
      safe += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return safe;
}

std::string plots(std::span<const Curve> curves, std::string_view default_title) {
  std::string figures;
  for (const Panel& panel : gather_panels(curves, default_title)) figures += draw_panel(panel);
  return figures;
}

}  // namespace freesig::proofs::html
