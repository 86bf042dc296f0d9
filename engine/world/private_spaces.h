#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"
#include "engine/bake/map.h"
#include "engine/base/interrupt.h"
#include "engine/world/rebuild.h"
#include "engine/world/recent_spaces.h"

namespace airlane {

// One revision's spaces for the requests that ignore obstacles, forbid zones or
// avoid volumes. A Space is a View or Surfaces. Thread-safe.
//
// Each is a private update: it blocks the zones and the volumes, and then
// removes the ignored obstacles. Requests that ignore different obstacles share
// the first step, which starts from its result in an earlier revision. Work
// that is interrupted is kept, and the next request goes on with it. Trees are
// canonical, so all these ways lead to the same space.
template <typename Space>
class PrivateSpaces {
 public:
  using Ptr = std::shared_ptr<const Space>;

  PrivateSpaces() = default;

  // For the revision after that of `earlier`.
  explicit PrivateSpaces(const PrivateSpaces* earlier)
      : updates_(earlier->updates_) {}

  // `shared` has all the enabled obstacles of `contents`, which must be the
  // same in every call. Fails if interrupted, or with INVALID_ARGUMENT if a
  // zone or a volume is too large to be an obstacle.
  absl::StatusOr<Ptr> Get(const Map& map, const Contents& contents,
                          const Ptr& shared, const SpaceKey& key,
                          Interrupt interrupt) const;

 private:
  // Brings a key's space up to date with `now`.
  struct Update {
    // What it was up to date with. Absent if it was the space of a simpler key.
    std::optional<Contents> before;
    Contents now;
    Ptr space;
    RebuildProgress progress{};
  };
  using Updates = RecentSpaces<Update, 16>;

  absl::Status Finish(const Map& map, const SpaceKey& key, bool is_new,
                      Update& update, Interrupt interrupt) const;

  mutable RecentSpaces<Space, 128> finished_;

  // The latest of each key, in any revision of the world.
  std::shared_ptr<Updates> updates_ = std::make_shared<Updates>();
};

}  // namespace airlane
