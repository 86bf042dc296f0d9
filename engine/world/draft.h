// The first step of an update: editing the tables, before any rebuild.
#pragma once

#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/bake/map.h"
#include "engine/world/edit.h"
#include "engine/world/obstacle.h"

namespace airlane {

// Checks edits and applies them to a private copy of a world's contents. An
// edit that is refused changes nothing.
class Draft {
 public:
  // `map`, and the contents that `before` was copied from, must outlive the
  // draft. Times to live count from `now`.
  Draft(const Map& map, Contents before, Instant now)
      : map_(map), contents_(std::move(before)), now_(now) {}

  absl::Status Apply(const Edit& edit);

  // Removes the obstacles that have expired, and returns the removals as edits.
  std::vector<Edit> Expire();

  const Contents& contents() const { return contents_; }

  // The earliest expiry among the obstacles that this draft added or changed,
  // or that Expire() kept.
  Instant first_expiry() const { return first_expiry_; }

 private:
  absl::Status Do(const AddObstacle& add);
  absl::Status Do(const MoveObstacle& move);
  absl::Status Do(const ChangeObstacle& change);
  absl::Status Do(const RemoveObstacle& remove);
  absl::Status Do(const RegisterShape& shape);
  absl::Status Do(const RemoveShape& remove);
  absl::Status Do(const SetBody& body);
  absl::Status Do(const RemoveBody& remove);
  absl::Status Do(const SetClock& clock);
  absl::Status Do(const AddZone& add);
  absl::Status Do(const MoveZone& move);
  absl::Status Do(const RemoveZone& remove);

  // These are in draft_alterations.cc.
  absl::Status Do(const AddPart& add);
  absl::Status Do(const MovePart& move);
  absl::Status Do(const RemovePart& remove);
  absl::Status Do(const AddHole& add);
  absl::Status Do(const RemoveHole& remove);
  absl::Status Do(const AddLink& add);
  absl::Status Do(const SwitchLink& change);
  absl::Status Do(const RemoveLink& remove);
  absl::Status Do(const SetStreaming& streaming);

  // Gives the body a timetable, and its pose for the clock's time.
  absl::Status Book(const Schedule& schedule, const Body* old, Body& body);

  // The draft's own copy of the alterations, which the first call makes.
  Alterations& Altering();

  // The solid for an edit that adds an obstacle, a body or a zone. `old` is the
  // item that it replaces, or null. If the shape is the same, its prepared form
  // is reused.
  template <typename Add, typename Item>
  absl::StatusOr<Solid> Place(const Add& add, const Item* old) const;

  absl::StatusOr<Instant> ExpiryAfter(std::chrono::nanoseconds life) const;

  // Checks the obstacle's size and puts it in the table. If it has drifted past
  // its threshold, its baked pose catches up, which causes a rebuild.
  absl::Status Store(Obstacle obstacle);

  const Map& map_;
  Contents contents_;
  std::shared_ptr<Alterations> altering_;
  Instant now_;
  Instant first_expiry_ = kNever;
};

}  // namespace airlane
