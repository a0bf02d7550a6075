#include "freesig/numerics/sd/path_group.hpp"

#include <type_traits>

#include "freesig/numerics/sd/recurrence.hpp"

namespace freesig::sd {
namespace {

template <class Member>
Matrix<double> member_edges(const Member& from, const Member& to) {
  return edge_weights(from.chain, to.chain, inner_products(*from.steps, *to.steps));
}

}  // namespace

template <class Value>
void PathGroup<Value>::solve(const RankedPaths& paths, std::size_t begin, std::size_t end,
                             Role role, Right right, const Control& control) {
  members.clear();
  for (const std::size_t k : std::span(paths.by_rank).subspan(begin, end - begin)) {
    const PlannedPath& plan = paths.plans[k];
    members.push_back(
        {k, &paths.steps[k], &plan, role == Role::column ? plan.chain.reversed() : plan.chain});
  }
  if constexpr (std::is_same_v<Value, double>) {
    chain = members.front().chain;
    edges = member_edges(members.front(), members.front());
  } else {
    const std::size_t copies = role == Role::row ? Lanes::count : 1;
    std::vector<const Chain<double>*> lanes;
    for (const Member& member : members) {
      lanes.insert(lanes.end(), copies, &member.chain);
    }
    chain = interleave(lanes);
    edges = Matrix<Lanes>(chain.size(), chain.size(), Lanes(0));
    for (std::size_t k = 0; k < members.size(); ++k) {
      const Matrix<double> weights = member_edges(members[k], members[k]);
      for (std::size_t copy = 0; copy < copies; ++copy) {
        set_lane(edges, k + copy, weights);
      }
    }
  }
  solve_own(own, chain, edges, right, control);
}

template <class Value>
Matrix<Value> PathGroup<Value>::edges_from(const PathGroup& row) const {
  if constexpr (std::is_same_v<Value, double>) {
    return member_edges(row.members.front(), members.front());
  } else {
    Matrix<Lanes> between(chain.size(), row.chain.size(), Lanes(0));
    for (std::size_t lane = 0; lane < members.size(); ++lane) {
      set_lane(between, lane, member_edges(row.members[row.member_in(lane)], members[lane]));
    }
    return between;
  }
}

template struct PathGroup<double>;
template struct PathGroup<Lanes>;

}  // namespace freesig::sd
