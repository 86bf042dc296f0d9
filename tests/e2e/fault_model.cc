#include "tests/e2e/fault_model.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

constexpr const char* kCursor = "cursor";

// Compares a reply with the batches that its revision consists of.
void CheckReply(const FaultModel::Reply& reply, std::span<const Move> history) {
  if (reply.made) {
    ASSERT_TRUE(!history.empty() && history.back() == *reply.made)
        << "batch " << reply.made->number << " is not where it was said to be";
  }
  if (reply.includes) {
    ASSERT_EQ(std::ranges::count(history, *reply.includes), 1)
        << "batch " << reply.includes->number << " was acknowledged";
  }
  if (reply.door_is_shut) {
    ASSERT_EQ(*reply.door_is_shut,
              !history.empty() && history.back().shuts_door());
  }
  if (!reply.markers) return;
  const std::set<Move> moves(history.begin(), history.end());
  ASSERT_TRUE(reply.markers->moves == moves) << "the bodies differ";
  uint64_t highest = 0;
  for (const Move& move : moves) {
    if (move.writer == Move::kHasty) highest = move.number;
  }
  ASSERT_EQ(reply.markers->last_hasty_move, highest)
      << "a batch was applied after a later one";
}

}  // namespace

Move Move::OfMarker(const SetBody& marker) {
  return {marker.pose.position.y == 0 ? kHasty : kPatient,
          static_cast<uint64_t>(marker.pose.position.x)};
}

std::vector<Edit> Move::Edits() const {
  const Pose pose{Vec3(number, writer, -100)};
  std::vector<Edit> edits = {
      SetBody{absl::StrCat(writer, "-", number), Sphere{1}, pose},
      RemoveObstacle{Door().name}, RemovePart{"plug"}, RemoveHole{"gap"},
      AddLink{"hop", Vec3(5), Vec3(50), number}};
  // Odd moves block the doorway with a part, and open it with a hole.
  if (number % 2 == 1) {
    edits.emplace_back(AddPart{"plug", "plug", {Vec3(32)}});
    if (!shuts_door()) {
      edits.emplace_back(AddHole{"gap", Cuboid{Vec3(8)}, {Vec3(32)}});
    }
  } else if (shuts_door()) {
    edits.emplace_back(Door());
  }
  if (writer == kHasty) edits.emplace_back(SetBody{kCursor, Sphere{1}, pose});
  return edits;
}

Markers::Markers(const std::vector<SetBody>& bodies) {
  for (const SetBody& body : bodies) {
    if (body.name == kCursor) {
      last_hasty_move = Move::OfMarker(body).number;
    } else {
      moves.insert(Move::OfMarker(body));
    }
  }
}

void FaultModel::Record(Reply reply) {
  const std::lock_guard lock(mutex_);
  replies_.push_back(std::move(reply));
}

void FaultModel::RecordRefusal(const Move& move) {
  const std::lock_guard lock(mutex_);
  refused_.insert(move);
}

void FaultModel::RecordLossNotice(const std::string& client) {
  const std::lock_guard lock(mutex_);
  EXPECT_TRUE(allows_loss_)
      << client << " was told of a loss, with no failover";
  loss_notices_[client].insert(replies_.size());
}

void FaultModel::AllowLoss() {
  const std::lock_guard lock(mutex_);
  allows_loss_ = true;
}

// The patient writer knows where its batches went. The other's fill the gaps.
std::vector<Move> FaultModel::HistoryOf(const Markers& final_markers) const {
  std::map<uint64_t, Move> placed;
  for (const Reply& reply : replies_) {
    if (reply.made && reply.made->writer == Move::kPatient &&
        final_markers.moves.contains(*reply.made)) {
      placed[reply.revision.number] = *reply.made;
    }
  }
  std::vector<Move> history;
  auto hasty = final_markers.moves.begin();
  while (history.size() < final_markers.moves.size()) {
    const auto known = placed.find(history.size() + 1);
    history.push_back(known != placed.end() ? known->second : *hasty++);
  }
  return history;
}

void FaultModel::Check(const Markers& final_markers, uint64_t final_revision,
                       const std::map<uint64_t, uint64_t>& terms,
                       Totals& totals) const {
  ASSERT_EQ(final_markers.moves.size(), final_revision)
      << "a batch was applied twice, or in part";
  for (const Move& move : refused_) {
    ASSERT_FALSE(final_markers.moves.contains(move))
        << "batch " << move.number << " was refused";
  }
  const std::vector<Move> history = HistoryOf(final_markers);
  std::map<std::string, size_t> last_place;
  for (size_t place = 0; place < replies_.size(); ++place) {
    const Reply& reply = replies_[place];
    const uint64_t number = reply.revision.number;
    SCOPED_TRACE(absl::StrCat(reply.client, " at revision ", number));
    const auto notices = loss_notices_.find(reply.client);
    const auto was_told = [&](size_t after, size_t until) {
      if (notices == loss_notices_.end()) return false;
      const auto notice = notices->second.upper_bound(after);
      return notice != notices->second.end() && *notice <= until;
    };
    if (const auto last = last_place.find(reply.client);
        reply.is_in_order && last != last_place.end() &&
        !was_told(last->second, place)) {
      ASSERT_GE(number, replies_[last->second].revision.number)
          << "it went back";
    }
    if (reply.is_in_order) last_place[reply.client] = place;

    if (number <= final_revision &&
        std::prev(terms.upper_bound(number))->second == reply.revision.term) {
      ASSERT_NO_FATAL_FAILURE(
          CheckReply(reply, std::span(history).first(number)));
    } else {
      ASSERT_TRUE(allows_loss_) << "that revision is lost, with no failover";
      ASSERT_TRUE(was_told(place, replies_.size()))
          << "that revision is lost, and the client was not told";
      ++totals.lost_replies;
    }
  }
  totals.replies += replies_.size();
  totals.revisions += history.size();
}

}  // namespace airlane
