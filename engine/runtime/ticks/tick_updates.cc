#include "engine/runtime/ticks/tick_updates.h"

#include <algorithm>
#include <utility>

#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {

TickDone ApplyUpdates(TickUpdates updates, LiveWorld& world,
                      Interrupt interrupt) {
  TickDone done{.applied = updates.edits.empty()};
  std::vector<Edit> readable;
  std::vector<size_t> places;  // Of each of those in the tick.
  for (size_t i = 0; i < updates.edits.size(); ++i) {
    if (updates.edits[i].ok()) {
      readable.push_back(*std::move(updates.edits[i]));
      places.push_back(i);
    } else {
      done.refused.push_back({i, updates.edits[i].status()});
    }
  }
  if (!readable.empty() && (done.refused.empty() || !updates.all_or_nothing)) {
    const absl::StatusOr<EditResult> result =
        world.Apply({readable,
                     updates.all_or_nothing ? EditBatch::Mode::kAllOrNothing
                                            : EditBatch::Mode::kSkipRefused,
                     updates.key, updates.order},
                    interrupt);
    if (!result.ok()) return {.status = result.status(), .applied = false};
    done.applied = result->applied;
    done.rebuilt_chunks = result->rebuilt_chunks;
    done.rebuild_time = result->rebuild_time;
    for (const RefusedEdit& edit : result->refused) {
      // Only a batch whose key is that of another could be out of range.
      if (edit.index < places.size()) {
        done.refused.push_back({places[edit.index], edit.status});
      }
    }
  }
  std::ranges::sort(done.refused, {}, &RefusedEdit::index);
  done.refused.resize(std::min(done.refused.size(), limits::kListedRefusals));
  if (!done.refused.empty()) {
    done.status = InContext(absl::StrCat("update ", done.refused[0].index),
                            done.refused[0].status);
  }
  return done;
}

}  // namespace airlane
