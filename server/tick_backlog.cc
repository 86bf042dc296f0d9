#include "server/tick_backlog.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/base/limits.h"
#include "engine/base/overloaded.h"
#include "engine/world/draft.h"

namespace airlane {
namespace {

constexpr std::chrono::milliseconds kSlowRebuild(5);

// A tick that has already arrived is read well within this.
constexpr std::chrono::milliseconds kGatherTime(1);

constexpr size_t kMostTicks = 1024;

// Its poses may be shown early only if nothing can turn the tick down as a
// whole, and it cannot be an old one that is sent again after newer ones.
bool MayMerge(const Tick& tick, const Tick* before) {
  const TickUpdates& updates = tick.updates;
  if (!tick.refusal.ok() || updates.all_or_nothing) return false;
  if (updates.order.sender == 0) return updates.key == 0;
  return before == nullptr || before->number < tick.number;
}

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

void SkipStalePoses(const Snapshot& latest, std::deque<Tick>& ticks) {
  // A wrong edit must stay as it is, and must lend no other its pose.
  struct Step {
    Tick* tick;
    Edit* edit;  // Null for a tick that nothing may pass.
  };
  std::vector<Step> steps;
  Draft trial(latest.map(), latest.contents(), Instant::clock::now());
  const Tick* before = nullptr;
  for (Tick& tick : ticks) {
    if (tick.updates.edits.empty()) continue;
    if (!MayMerge(tick, std::exchange(before, &tick))) {
      steps.push_back({&tick, nullptr});
      continue;
    }
    for (absl::StatusOr<Edit>& edit : tick.updates.edits) {
      if (edit.ok() && trial.Apply(*edit).ok())
        steps.push_back({&tick, &*edit});
    }
  }

  absl::flat_hash_map<absl::string_view, Step> next;  // With the pose's tick.
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    if (step->edit == nullptr) {
      next.clear();
    } else if (const std::string* name = ObstacleOf(*step->edit)) {
      const auto [later, is_last] = next.try_emplace(*name, *step);
      Step& source = later->second;
      if (is_last || !TakePose(*source.edit, *step->edit)) {
        source.tick = step->tick;
      } else if (source.tick != step->tick) {
        uint64_t& merged = step->tick->merged_through;
        merged = std::max(merged, source.tick->number);
      }
      source.edit = step->edit;
    }
  }
}

}  // namespace

void TickBacklog::Add(Tick tick, size_t bytes, Instant now) {
  bytes_ = (ticks_.empty() ? 0 : bytes_) + bytes;
  ticks_.push_back(std::move(tick));
  // One that was being read when the wait ended just joins the line.
  if (!is_behind_ || (ticks_.size() > 1 && !gather_until_)) return;
  const bool is_full =
      ticks_.size() >= kMostTicks || bytes_ >= limits::kMessageBytes;
  gather_until_ = is_full ? now : now + kGatherTime;
}

std::optional<Tick> TickBacklog::Take(const Snapshot& latest, Instant now) {
  if (ticks_.empty() || (gather_until_ && now < *gather_until_)) {
    return std::nullopt;
  }
  if (std::exchange(gather_until_, std::nullopt)) {
    if (ticks_.size() > 1) SkipStalePoses(latest, ticks_);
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
