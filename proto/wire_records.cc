#include "proto/wire_records.h"

#include <xxhash.h>

#include <climits>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "engine/base/status_macros.h"
#include "proto/wire_edits.h"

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

// Verifies the checksum and parses the message. `bytes` starts after the mark.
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

// Shortens a time to live, but never to zero, which means no limit.
void Age(nanoseconds& life, nanoseconds age) {
  if (life.count() > 0) life = std::max(life - age, nanoseconds(1));
}

void WriteReceipts(const Receipts& receipts, v1::WorldRecord& record) {
  for (const AppliedBatch& batch : receipts.batches) {
    record.add_batch_keys(batch.key);
    record.add_batch_revisions(batch.revision);
    for (const RefusedEdit& edit : batch.refused) {
      v1::WorldRecord::Refusal& refusal = *record.add_refusals();
      refusal.set_batch_key(batch.key);
      refusal.set_index(static_cast<uint32_t>(edit.index));
      refusal.set_code(edit.status.raw_code());
      refusal.set_message(std::string(edit.status.message()));
    }
  }
  for (const SendOrder& order : receipts.senders) {
    v1::WorldRecord::Sender& sender = *record.add_senders();
    sender.set_id(order.sender);
    sender.set_sequence(order.sequence);
  }
}

// The refusals are in the order of their batches.
Receipts ReadReceipts(const v1::WorldRecord& record) {
  Receipts receipts;
  auto refusal = record.refusals().begin();
  for (int i = 0; i < record.batch_keys_size(); ++i) {
    AppliedBatch batch{record.batch_keys(i), record.batch_revisions(i)};
    for (; refusal != record.refusals().end() &&
           refusal->batch_key() == batch.key;
         ++refusal) {
      batch.refused.push_back({refusal->index(),
                               {static_cast<absl::StatusCode>(refusal->code()),
                                refusal->message()}});
    }
    receipts.batches.push_back(std::move(batch));
  }
  for (const v1::WorldRecord::Sender& sender : record.senders()) {
    receipts.senders.push_back({sender.id(), sender.sequence()});
  }
  return receipts;
}

}  // namespace

std::string EncodeChange(uint64_t revision, std::span<const Edit> edits,
                         const Receipts& receipts) {
  v1::WorldRecord record;
  record.set_revision(revision);
  record.set_unix_nanos(UnixTime().count());
  if (!edits.empty()) ToWire(edits, *record.mutable_batch()->mutable_updates());
  WriteReceipts(receipts, record);
  return Seal(kRecordMark, record);
}

absl::StatusOr<Change> DecodeChange(absl::string_view record) {
  v1::WorldRecord message;
  if (!absl::ConsumePrefix(&record, kRecordMark) || !Unseal(record, message) ||
      message.batch_keys_size() != message.batch_revisions_size()) {
    return absl::DataLossError(
        "a record in the store is damaged, or of a later release");
  }
  absl::StatusOr<std::vector<Edit>> edits = TryFromWire(message.batch());
  if (!edits.ok()) return absl::DataLossError(edits.status().message());
  Change change{message.revision(), *std::move(edits), ReadReceipts(message)};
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
