#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/search/corridor_search.h"
#include "engine/search/search_options.h"
#include "engine/search/string_puller.h"
#include "engine/world/tolls.h"

namespace airlane {

// Finds clear lines between places. All the searches of one leg draw on one
// budget. It reuses its memory. One thread at a time.
class RouteFinder {
 public:
  static constexpr uint32_t kNoLimit = std::numeric_limits<uint32_t>::max();

  // A Trace, in grid space.
  struct Record {
    std::vector<VoxelBox> cells;
    Line raw_line;
  };

  // How one leg's searches go. What it points to must outlast them.
  struct Manner {
    uint32_t budget = kNoLimit;
    const SearchOptions* options = nullptr;
    const Tolls* tolls = nullptr;
    bool roomy = false;        // See Leeway.
    Record* record = nullptr;  // Null for none.
  };

  enum class Outcome { kArrived, kOutOfBudget, kExhausted };
  enum class Zones {
    kOverlooked,
    kPriced,
    kShunned,  // A brief search for a way round them. Its line is priced.
  };

  // Is shown, now and then, a clear point that a search has reached and how far
  // it came. It may name a point in sight of that one, to take for the target.
  using Lookout = absl::FunctionRef<std::optional<GridPoint>(
      const GridPoint& point, double travelled)>;

  explicit RouteFinder(const SearchCost& cost) : cost_(cost) {}

  void Begin(const Manner& manner) {
    manner_ = manner;
    spent_ = 0;
  }
  const SearchOptions& options() const { return *manner_.options; }
  uint32_t spent() const { return spent_; }

  // By the search that is running, for its interrupt to read.
  uint32_t expanded() const { return search_.expansions(); }

  // Unless it arrives, `line` leads as near to the target as the search got.
  // Fails only if interrupted. A lookout needs the default options, and the
  // zones overlooked.
  absl::StatusOr<Outcome> Find(const View& view, const Place& start,
                               const Target& target, Zones zones,
                               Interrupt interrupt, Line& line,
                               std::optional<Lookout> lookout = {});

  // Gives each stretch of `line` that is blocked in `view` a detour, and
  // returns true, if they are all quick to find and make it at most `longest`
  // times as long. Before a detour to the very end, it asks whether that
  // `may_be_reached`.
  bool Mend(const View& view, double longest,
            absl::FunctionRef<bool()> may_be_reached, Interrupt interrupt,
            Line& line);

  // Takes the slack out of a clear line to the target.
  void Shorten(const View& view, const Target& target, Line& line);

  // Lowers what a clear line to the target costs among the zones.
  void Economize(const View& view, const Target& target, Line& line) const;

 private:
  // Where a lookout has ended a search.
  struct Sighting {
    uint32_t visit;
    GridPoint from;  // In that visit's box.
    GridPoint end;
  };

  // Leaves what it found in corridor_, entries_ and sighting_.
  absl::StatusOr<Outcome> Search(const View& view, const Place& start,
                                 const Target& target, const SearchCost& cost,
                                 const SearchTerms& terms,
                                 uint32_t most_expansions, Interrupt interrupt,
                                 std::optional<Lookout> lookout = {});

  // From the bulkiest box that the search has entered since visit `first`.
  std::optional<Sighting> LookOut(Lookout lookout, const Band& band,
                                  uint32_t first) const;

  // For the line through that corridor.
  Leeway LeewayOf(const View& view, const Place& start, const Target& target,
                  bool roomy) const {
    return {view.tree(), target.band, start.point,
            target.EndIn(corridor_.back()), roomy};
  }
  void Smooth(const Leeway& leeway, const Tolls* tolls, Line& line);

  CorridorSearch search_;
  StringPuller puller_;
  std::vector<VoxelBox> corridor_;
  Line entries_;
  std::optional<Sighting> sighting_;
  Line mended_;
  SearchCost cost_;
  Manner manner_;
  uint32_t spent_ = 0;
};

// Cuts a line off before its first blocked segment, but leaves it two points.
void KeepClearPart(const Octree& tree, Line& line);

}  // namespace airlane
