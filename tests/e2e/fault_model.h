// What the players of one world were told during faults, and whether a single
// history explains it all.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client/sdk/client.h"

namespace airlane {

// A world has two writers. Each batch leaves a body of its own as a marker, and
// opens or shuts the door. The server must have the map "plug", which fits the
// doorway.
struct Move {
  enum Writer : uint8_t {
    kHasty,    // It goes on to its next batch whatever became of the last.
    kPatient,  // It repeats a batch until it knows the revision.
  };

  static Move OfMarker(const SetBody& marker);
  std::vector<Edit> Edits() const;
  bool shuts_door() const { return number % 3 == 0; }
  auto operator<=>(const Move&) const = default;

  Writer writer = kHasty;
  uint64_t number = 0;
};

// What a world holds, as its bodies show.
struct Markers {
  explicit Markers(const std::vector<SetBody>& bodies);

  std::set<Move> moves;
  uint64_t last_hasty_move = 0;  // The last to be applied, not the highest.
};

// Thread-safe.
class FaultModel {
 public:
  struct Reply {
    std::string client;
    Revision revision;
    std::optional<Move> made{};      // It is the batch of that very revision.
    std::optional<Move> includes{};  // That revision has the batch.
    std::optional<bool> door_is_shut{};
    std::optional<Markers> markers{};
    bool is_in_order = true;  // No earlier reply may have a later revision.
  };

  void Record(Reply reply);
  void RecordRefusal(const Move& move);
  void RecordLossNotice(const std::string& client);

  // From then on, the store may lose updates.
  void AllowLoss();

  struct Totals {
    size_t replies = 0;
    size_t revisions = 0;
    size_t lost_replies = 0;  // Of revisions that the store lost.
  };

  // Call once all have stopped. `terms` are the store's, by first revision.
  // Each thing that is wrong fails the test.
  void Check(const Markers& final_markers, uint64_t final_revision,
             const std::map<uint64_t, uint64_t>& terms, Totals& totals) const;

 private:
  // The batch of each revision, from 1.
  std::vector<Move> HistoryOf(const Markers& final_markers) const;

  std::mutex mutex_;
  std::vector<Reply> replies_;
  std::set<Move> refused_;
  std::map<std::string, std::set<size_t>> loss_notices_;  // Places in replies_.
  bool allows_loss_ = false;
};

}  // namespace airlane
