#include "freesig/core/machine.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <deque>
#include <fstream>

#include "freesig/core/ball.hpp"
#include "freesig/core/error.hpp"
#include "freesig/core/limits.hpp"
#include "freesig/tests/support/files.hpp"

namespace freesig {
namespace {

constexpr std::string_view unified_mount =
    "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
    "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

TEST(Cgroups, Version2TakesTheTightestOfNestedGroups) {
  test::ScratchFolder root;
  root.write("proc/self/mountinfo", unified_mount);
  root.write("proc/self/cgroup", "0::/jobs/job:7/step\n");
  root.write("sys/fs/cgroup/jobs/memory.max", "3000000000\n");
  root.write("sys/fs/cgroup/jobs/cpu.max", "800000 100000\n");
  root.write("sys/fs/cgroup/jobs/job:7/memory.max", "5000000000\n");
  root.write("sys/fs/cgroup/jobs/job:7/cpu.max", "125000 50000\n");
  root.write("sys/fs/cgroup/jobs/job:7/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/jobs/job:7/step/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/jobs/other/memory.max", "1\n");
  EXPECT_EQ(cgroup_limits(root.path()).bytes, 3e9);
  EXPECT_EQ(cgroup_limits(root.path()).processors, 2.5);
}

TEST(Cgroups, Version2InAContainerReadsTheTopGroup) {
  test::ScratchFolder root;
  root.write("proc/self/mountinfo", unified_mount);
  root.write("proc/self/cgroup", "0::/\n");
  root.write("sys/fs/cgroup/memory.max", "1000\n");
  EXPECT_EQ(cgroup_limits(root.path()).bytes, 1000);
  EXPECT_EQ(cgroup_limits(root.path()).processors, HUGE_VAL);
}

TEST(Cgroups, Version1FollowsEachControllersOwnGroupAndMount) {
  test::ScratchFolder root;
  root.write("proc/self/mountinfo",
             "31 25 0:27 /docker/abc /cg/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
             "32 25 0:28 / /cg/memory ro - cgroup cgroup rw,memory\n"
             "33 25 0:29 / /cg/unified ro - cgroup2 cgroup2 rw\n");
  root.write("proc/self/cgroup",
             "5:cpuset:/elsewhere\n4:memory:/a/b\n3:cpu,cpuacct:/docker/abc/inner\n0::/\n");
  root.write("cg/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  root.write("cg/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.write("cg/cpu,cpuacct/inner/cpu.cfs_quota_us", "50000\n");
  root.write("cg/cpu,cpuacct/inner/cpu.cfs_period_us", "100000\n");
  root.write("cg/memory/a/memory.limit_in_bytes", "2000\n");
  root.write("cg/memory/a/b/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(cgroup_limits(root.path()).processors, 0.5);
  EXPECT_EQ(cgroup_limits(root.path()).bytes, 2000);
  root.write("cg/memory/a/b/memory.stat", "cache 0\nhierarchical_memory_limit 1500\nrss 4\n");
  EXPECT_EQ(cgroup_limits(root.path()).bytes, 1500);
}

TEST(Cgroups, SetNoLimitWhenAbsent) {
  const test::ScratchFolder root;
  EXPECT_EQ(cgroup_limits(root.path()).bytes, HUGE_VAL);
  EXPECT_EQ(cgroup_limits(root.path()).processors, HUGE_VAL);
}

TEST(Machine, HonoursTheGroupAndOmpNumThreads) {
  EXPECT_EQ(machine::memory({.bytes = 1000}), 1000);
  unsetenv("OMP_NUM_THREADS");
  const unsigned all = machine::processors({});
  EXPECT_EQ(machine::processors({.processors = 0.2}), 1);
  EXPECT_EQ(machine::processors({.processors = 1.5}), std::min(all, 2U));
  for (const auto& [text, count] :
       {std::pair{"1", 1U}, {"1,8", 1}, {"", all}, {"0", all}, {"many", all}, {"99999", all}}) {
    setenv("OMP_NUM_THREADS", text, 1);
    EXPECT_EQ(machine::processors({}), count) << text;
  }
  unsetenv("OMP_NUM_THREADS");
}

/// Leaves this process 300 MB more of address space, and exits with the refusal that `task` meets.
void exit_with_refusal(void (*task)()) {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * sysconf(_SC_PAGESIZE) + 300'000'000;
  const rlimit limit{bytes, bytes};
  setrlimit(RLIMIT_AS, &limit);
  try {
    task();
  } catch (const LimitError& error) {
    std::fputs(error.what(), stderr);
    _exit(0);
  }
}

void ask_for_tables() {
  require_memory(1e8, "a small table", "shrink it");
  require_memory(4e8, "a large table", "shrink it");
}

void hoard_balls() {
  const Precision precision(100'000);
  for (std::deque<Ball> hoard{Ball::pi()};;) {
    hoard.push_back(hoard.back() + 1);
  }
}

TEST(Machine, RefusesWhatItsAddressSpaceCannotHold) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer maps its memory in advance";
#endif
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_with_refusal(ask_for_tables), testing::ExitedWithCode(0), "large table.*ulimit");
  EXPECT_EXIT(exit_with_refusal(hoard_balls), testing::ExitedWithCode(0), "nearly used up");
}

}  // namespace
}  // namespace freesig
