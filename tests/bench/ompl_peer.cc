#include "tests/bench/ompl_peer.h"

#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/geometric/SimpleSetup.h>
#include <ompl/geometric/planners/rrt/RRTConnect.h>

#include <stdexcept>

#include "engine/octree/sight.h"

namespace airlane {
namespace {

namespace base = ompl::base;

constexpr double kMostSeconds = 0.5;

GridPoint PointOf(const base::State* state) {
  const double* at = state->as<base::RealVectorStateSpace::StateType>()->values;
  return {at[0], at[1], at[2]};
}

// OMPL's own tests points along a motion, which is slower and misses thin
// walls.
class SightTest final : public base::MotionValidator {
 public:
  SightTest(const base::SpaceInformationPtr& space, const Octree& tree)
      : MotionValidator(space), tree_(tree) {}

  bool checkMotion(const base::State* from,
                   const base::State* to) const override {
    return InSight(tree_, PointOf(from), PointOf(to));
  }
  bool checkMotion(
      const base::State* /*from*/, const base::State* /*to*/,
      std::pair<base::State*, double>& /*last_valid*/) const override {
    throw std::logic_error("RRTConnect asks for no part of a motion");
  }

 private:
  const Octree& tree_;
};

}  // namespace

OmplPeer::OmplPeer(const Octree& tree) {
  ompl::msg::setLogLevel(ompl::msg::LOG_ERROR);
  const auto space = std::make_shared<base::RealVectorStateSpace>();
  for (int axis = 0; axis < 3; ++axis) {
    space->addDimension(tree.extent().lo[axis], tree.extent().hi[axis]);
  }
  setup_ = std::make_shared<ompl::geometric::SimpleSetup>(space);
  const base::SpaceInformationPtr& information = setup_->getSpaceInformation();
  setup_->setStateValidityChecker([&tree](const base::State* state) {
    return ClearBoxAt(tree, PointOf(state)).has_value();
  });
  information->setMotionValidator(
      std::make_shared<SightTest>(information, tree));
  setup_->setPlanner(
      std::make_shared<ompl::geometric::RRTConnect>(information));
}

double OmplPeer::Length(const GridPoint& start, const GridPoint& goal) {
  const auto state_at = [&](const GridPoint& point) {
    base::ScopedState<> state(setup_->getStateSpace());
    state = std::vector{point.x, point.y, point.z};
    return state;
  };
  setup_->clear();
  setup_->setStartAndGoalStates(state_at(start), state_at(goal));
  if (setup_->solve(base::timedPlannerTerminationCondition(kMostSeconds)) !=
      base::PlannerStatus::EXACT_SOLUTION) {
    return kInfinity;
  }
  setup_->simplifySolution();
  return setup_->getSolutionPath().length();
}

}  // namespace airlane
