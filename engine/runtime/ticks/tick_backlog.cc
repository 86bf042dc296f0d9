#include "engine/runtime/ticks/tick_backlog.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "engine/base/limits.h"
#include "engine/base/overloaded.h"
#include "engine/world/draft.h"

namespace airlane {
namespace {

constexpr std::chrono::milliseconds kSlowRebuild(5);

// A tick that has already arrived is read well within this.
constexpr std::chrono::milliseconds kGatherTime(1);

constexpr size_t kMostTicks = 1024;

// Says which ticks may be merged: those that cannot be refused as a whole, that
// are not retries, and whose agents need not see every pose. Give it the ticks
// in order.
class MergeRule {
 public:
  explicit MergeRule(LiveWorld& world) : world_(world) {}

  bool Allows(const Tick& tick) {
    const TickUpdates& updates = tick.updates;
    const bool is_late =
        updates.order.sender != 0 && updates.order.sequence < next_sequence_;
    next_sequence_ = std::max(next_sequence_, updates.order.sequence + 1);
    const bool is_repeat =
        updates.key != 0 &&
        (!keys_.insert(updates.key).second || world_.Remembers(updates.key));
    return tick.refusal.ok() && !updates.all_or_nothing &&
           !(tick.agents && tick.agents->step_seconds != 0) && !is_late &&
           !is_repeat;
  }

 private:
  LiveWorld& world_;
  uint64_t next_sequence_ = 0;
  absl::flat_hash_set<uint64_t> keys_;
};

// Null if the edit concerns no obstacle.
const std::string* ObstacleOf(const Edit& edit) {
  return std::visit(
      Overloaded{
          [](const AddObstacle& each) { return &each.name; },
          [](const MoveObstacle& each) { return &each.name; },
          [](const ChangeObstacle& each) { return &each.name; },
          [](const RemoveObstacle& each) { return &each.name; },
          [](const auto& /*other*/) -> const std::string* { return nullptr; }},
      edit);
}

// Gives `edit` the pose of the next edit of its obstacle, if they differ in
// nothing else, and returns whether they did.
bool TakePose(const Edit& next, Edit& edit) {
  if (next.index() != edit.index()) return false;
  if (auto* move = std::get_if<MoveObstacle>(&edit)) {
    const auto& later = std::get<MoveObstacle>(next);
    move->position = later.position;
    move->velocity = later.velocity;
    if (later.rotation) move->rotation = later.rotation;
    return true;
  }
  auto* add = std::get_if<AddObstacle>(&edit);
  if (add == nullptr) return false;
  const Pose own = std::exchange(add->pose, std::get<AddObstacle>(next).pose);
  if (*add == std::get<AddObstacle>(next)) return true;
  add->pose = own;
  return false;
}

void SkipStalePoses(LiveWorld& world, std::deque<Tick>& ticks) {
  // A wrong edit must stay as it is, and its pose must not be copied to
  // another, so each edit is tried first.
  struct Step {
    Tick* tick;
    Edit* edit;  // Null for a tick that may not be merged, which no pose may
                 // skip.
  };
  std::vector<Step> steps;
  const SnapshotPtr latest = world.snapshot();
  Draft trial(latest->baked_map(), latest->contents(), Instant::clock::now());
  MergeRule rule(world);
  for (Tick& tick : ticks) {
    if (tick.updates.edits.empty() && !tick.agents) continue;
    if (!rule.Allows(tick)) {
      steps.push_back({&tick, nullptr});
      continue;
    }
    for (absl::StatusOr<Edit>& edit : tick.updates.edits) {
      if (edit.ok() && trial.Apply(*edit).ok()) {
        steps.push_back({&tick, &*edit});
      }
    }
  }

  absl::flat_hash_map<absl::string_view, Step>
      next;  // Each obstacle's next edit, with the tick of its final pose.
  std::ranges::reverse(steps);
  for (const Step& step : steps) {
    if (step.edit == nullptr) {
      next.clear();
    } else if (const std::string* name = ObstacleOf(*step.edit)) {
      const auto [later, is_last] = next.try_emplace(*name, step);
      Step& source = later->second;
      if (is_last || !TakePose(*source.edit, *step.edit)) {
        source.tick = step.tick;
      } else if (source.tick != step.tick) {
        uint64_t& merged = step.tick->merged_through;
        merged = std::max(merged, source.tick->number);
      }
      source.edit = step.edit;
    }
  }
}

}  // namespace

void TickBacklog::Add(Tick tick, size_t bytes, Instant now) {
  bytes_ = (ticks_.empty() ? 0 : bytes_) + bytes;
  ticks_.push_back(std::move(tick));
  // A tick that was being read when the gathering ended does not start it
  // again.
  if (!is_behind_ || (ticks_.size() > 1 && !gather_until_)) return;
  const bool is_full =
      ticks_.size() >= kMostTicks || bytes_ >= limits::kMessageBytes;
  gather_until_ = is_full ? now : now + kGatherTime;
}

std::optional<Tick> TickBacklog::Take(LiveWorld& world, Instant now) {
  if (ticks_.empty() || (gather_until_ && now < *gather_until_)) {
    return std::nullopt;
  }
  if (std::exchange(gather_until_, std::nullopt)) {
    if (ticks_.size() > 1) SkipStalePoses(world, ticks_);
    is_behind_ = false;
  }
  Tick tick = std::move(ticks_.front());
  ticks_.pop_front();
  return tick;
}

void TickBacklog::NoteRebuild(std::chrono::nanoseconds time) {
  is_behind_ = is_behind_ || time >= kSlowRebuild;
}

}  // namespace airlane
