#include "proto/wire_records.h"

#include <xxhash.h>

#include <climits>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "engine/base/status_macros.h"
#include "proto/wire.h"

namespace airlane {
namespace {

using std::chrono::nanoseconds;

constexpr absl::string_view kRecordMark = "\x01";
constexpr absl::string_view kWorldFileKind = "airlane-world ";
constexpr absl::string_view kWorldFileMark = "airlane-world 1\n";

std::string ChecksumOf(absl::string_view bytes) {
  XXH64_canonical_t sum;
  XXH64_canonicalFromHash(&sum, XXH3_64bits(bytes.data(), bytes.size()));
  return {std::begin(sum.digest), std::end(sum.digest)};
}

std::string Seal(absl::string_view mark,
                 const google::protobuf::Message& message) {
  const std::string body = message.SerializeAsString();
  return absl::StrCat(mark, ChecksumOf(body), body);
}

// Takes what follows the mark.
bool Unseal(absl::string_view bytes, google::protobuf::Message& message) {
  constexpr size_t kSum = sizeof(XXH64_canonical_t);
  if (bytes.size() < kSum || bytes.size() > INT_MAX) return false;
  const absl::string_view body = bytes.substr(kSum);
  return bytes.substr(0, kSum) == ChecksumOf(body) &&
         message.ParseFromArray(body.data(), static_cast<int>(body.size()));
}

nanoseconds UnixTime() {
  return std::chrono::system_clock::now().time_since_epoch();
}

// Zero would be for ever.
void Age(nanoseconds& life, nanoseconds age) {
  if (life.count() > 0) life = std::max(life - age, nanoseconds(1));
}

}  // namespace

std::string EncodeChange(uint64_t revision, std::span<const Edit> edits,
                         std::span<const AppliedBatch> batches) {
  v1::WorldRecord record;
  record.set_revision(revision);
  record.set_unix_nanos(UnixTime().count());
  for (const Edit& edit : edits) {
    ToWire(edit, *record.mutable_batch()->add_updates());
  }
  for (const AppliedBatch& batch : batches) {
    if (batch.key == 0) continue;
    record.add_batch_keys(batch.key);
    record.add_batch_revisions(batch.revision);
  }
  return Seal(kRecordMark, record);
}

absl::StatusOr<Change> DecodeChange(absl::string_view record) {
  v1::WorldRecord message;
  if (!absl::ConsumePrefix(&record, kRecordMark) || !Unseal(record, message) ||
      message.batch_keys_size() != message.batch_revisions_size()) {
    return absl::DataLossError(
        "a record in the store is damaged, or of a later release");
  }
  absl::StatusOr<std::vector<Edit>> edits = FromWire(message.batch());
  if (!edits.ok()) return absl::DataLossError(edits.status().message());
  Change change{message.revision(), *std::move(edits)};
  const nanoseconds age =
      std::max(UnixTime() - nanoseconds(message.unix_nanos()), nanoseconds(0));
  for (Edit& edit : change.edits) {
    if (auto* add = std::get_if<AddObstacle>(&edit)) {
      Age(add->time_to_live, age);
    }
    if (auto* other = std::get_if<ChangeObstacle>(&edit);
        other != nullptr && other->time_to_live) {
      Age(*other->time_to_live, age);
    }
  }
  for (int i = 0; i < message.batch_keys_size(); ++i) {
    change.batches.push_back(
        {message.batch_keys(i), message.batch_revisions(i)});
  }
  return change;
}

absl::StatusOr<History> HistoryOf(std::span<const std::string> records,
                                  bool starts_with_checkpoint,
                                  std::optional<uint64_t> after,
                                  uint64_t latest) {
  if (after > latest) {
    return absl::OutOfRangeError(
        absl::StrCat("the store has only got to revision ", latest));
  }
  History history{starts_with_checkpoint};
  for (const std::string& record : records) {
    AIRLANE_ASSIGN_OR_RETURN(history.changes.emplace_back(),
                             DecodeChange(record));
  }
  if ((history.changes.empty() ? after : history.changes.back().revision) !=
      latest) {
    return absl::DataLossError(
        absl::StrCat("the store lacks the record of revision ", latest));
  }
  return history;
}

absl::StatusOr<std::string> EncodeWorldFile(const v1::WorldFile& world) {
  if (world.ByteSizeLong() > INT_MAX - 64) {
    return absl::ResourceExhaustedError(
        "an .airworld may have at most 2 GiB; leave the map out");
  }
  return Seal(kWorldFileMark, world);
}

absl::StatusOr<v1::WorldFile> DecodeWorldFile(absl::string_view file) {
  if (!absl::ConsumePrefix(&file, kWorldFileMark)) {
    return absl::InvalidArgumentError(
        absl::StartsWith(file, kWorldFileKind)
            ? "the .airworld is of a version that this release cannot read"
            : "the file is not an .airworld");
  }
  v1::WorldFile world;
  if (Unseal(file, world)) return world;
  return absl::InvalidArgumentError("the .airworld is damaged or cut short");
}

}  // namespace airlane
