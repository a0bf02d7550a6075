#include "freesig/core/cgroups.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

namespace freesig {
namespace {

std::vector<std::string> words_in(std::istream&& text) {
  return {std::istream_iterator<std::string>(text), {}};
}

bool list_holds(const std::string& list, const std::string& item) {
  return ("," + list + ",").find("," + item + ",") != std::string::npos;
}

/// One of a file's leading numbers. A missing file, "max" and -1 all mean that there is no limit.
double limit_in(const std::string& file, int position = 0) {
  std::ifstream text(file);
  double number = 0;
  for (int i = 0; i <= position; ++i) {
    text >> number;
  }
  return text && number > 0 ? number : HUGE_VAL;
}

double processors_in(double quota, double period) {
  return std::isfinite(period) ? quota / period : HUGE_VAL;
}

void tighten_by_group(CgroupLimits& limits, const std::string& folder) {
  limits.processors =
      std::min({limits.processors,
                processors_in(limit_in(folder + "/cpu.max"), limit_in(folder + "/cpu.max", 1)),
                processors_in(limit_in(folder + "/cpu.cfs_quota_us"),
                              limit_in(folder + "/cpu.cfs_period_us"))});
  limits.bytes = std::min({limits.bytes, limit_in(folder + "/memory.max"),
                           limit_in(folder + "/memory.limit_in_bytes")});
  // Version 1 also tells the limit of the parents that a container cannot see.
  std::ifstream statistics(folder + "/memory.stat");
  std::string name;
  for (double value = 0; statistics >> name >> value;) {
    if (name == "hierarchical_memory_limit") {
      limits.bytes = std::min(limits.bytes, value);
    }
  }
}

/// This process's group in the hierarchy of a controller. Version 2 has one, with an empty name.
std::string group_of_process(const std::string& root, const std::string& controller) {
  std::ifstream lines(root + "/proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(lines, id, ':') &&
                                           std::getline(lines, controllers, ':') &&
                                           std::getline(lines, group);) {
    if (list_holds(controllers, controller)) {
      return group;
    }
  }
  return "/";
}

/// `top` is the group that is mounted at `folder`. Only the groups within it can be seen.
void tighten_by_hierarchy(CgroupLimits& limits, const std::string& folder, std::string top,
                          std::string group) {
  top += top.ends_with('/') ? "" : "/";
  group += group.ends_with('/') ? "" : "/";
  if (!group.starts_with(top) || group.starts_with("/../")) {
    group = top;
  }
  const std::string way = group.substr(top.size() - 1);
  for (std::size_t end = 0; end != std::string::npos; end = way.find('/', end + 1)) {
    tighten_by_group(limits, folder + way.substr(0, end));
  }
}

}  // namespace

CgroupLimits cgroup_limits(const std::string& root) {
  CgroupLimits limits;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    // proc(5): ID PARENT DEVICE TOP FOLDER OPTIONS [TAG...] - TYPE SOURCE CONTROLLERS
    const std::vector<std::string> fields = words_in(std::istringstream(line));
    if (fields.size() < 10) {
      continue;
    }
    const auto tighten = [&](const std::string& controller) {
      tighten_by_hierarchy(limits, root + fields[4], fields[3], group_of_process(root, controller));
    };
    const std::string& type = fields[fields.size() - 3];
    if (type == "cgroup2") {
      tighten("");
    }
    for (const char* controller : {"cpu", "memory"}) {
      if (type == "cgroup" && list_holds(fields.back(), controller)) {
        tighten(controller);
      }
    }
  }
  return limits;
}

}  // namespace freesig
