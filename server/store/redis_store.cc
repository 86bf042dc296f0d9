// The C++ half of the Redis store. The other half is the Lua script in
// redis_steps/, which runs inside Redis.

#include <openssl/sha.h>

#include <thread>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/format/file.h"
#include "proto/wire_records.h"
#include "server/store/redis.h"
#include "server/store/redis_script.h"
#include "server/store/replica_name.h"
#include "server/store/stores.h"

namespace airlane {
namespace {

using std::to_string;

// Maps are sent in parts of this size, so that they do not block updates for
// long.
constexpr size_t kPartBytes = size_t{1} << 20;
constexpr const char* kUploadSeconds = "600";
constexpr size_t kLeasesPerCall = 1000;
constexpr const char* kNotices = "airlane:notices";

// Polling with these doubling pauses gives another replica about two seconds to
// hand over an ephemeral world.
constexpr std::chrono::milliseconds kFirstHandoverPause(2);
constexpr std::chrono::milliseconds kLastHandoverPause(1024);

// The SHA-1 by which EVALSHA identifies a script.
std::string HashOfScript(absl::string_view script) {
  std::string hash(SHA_DIGEST_LENGTH, '\0');
  SHA1(reinterpret_cast<const unsigned char*>(script.data()), script.size(),
       reinterpret_cast<unsigned char*>(hash.data()));
  return absl::BytesToHexString(hash);
}

std::string RecordOf(const Change& change) {
  return EncodeChange(change.revision, change.edits, change.receipts);
}

WorldHead HeadOf(const RedisReply& reply) {
  return {{reply[0].text, reply[9].number() != 0,
           std::chrono::nanoseconds(reply[3].number())},
          reply[1].text,
          reply[2].text,
          {reply[4].number(), reply[5].number(), reply[10].number()},
          {reply[6].number(), reply[7].number(), reply[8].number()}};
}

// Converts a step's outcome to a status. `words` holds the step's name,
// followed by the name of its world or map, if it has one.
absl::Status StatusOf(const std::string& outcome, const RedisWords& words) {
  if (outcome == "ok") return absl::OkStatus();
  if (outcome == "conflict") return absl::AbortedError("");
  if (outcome == "lost") return absl::OutOfRangeError("");
  if (outcome == "elsewhere") return absl::DeadlineExceededError("");
  if (outcome == "missing") return NotFoundByName("world", words[1]);
  if (outcome == "taken") {
    return absl::AlreadyExistsError(
        absl::StrCat("world \"", words[1], "\" already exists"));
  }
  if (outcome == "no file") {
    return absl::FailedPreconditionError("Redis lacks the map's file");
  }
  if (outcome == "full") {
    return absl::ResourceExhaustedError(absl::StrCat(
        "the store already has ", limits::kSharedWorlds, " worlds"));
  }
  return absl::InternalError("Redis gave an unknown outcome");
}

class RedisStore final : public MapArchive, public SharedWorldStore {
 public:
  RedisStore(RedisAddress address, const RedisOptions& options)
      : redis_(std::move(address), options),
        lease_grace_ms_(
            to_string(options.lease_grace_seconds * int64_t{1000})) {}

  absl::Status Connect() override { return redis_.Connect(); }

  bool is_shared() const override { return true; }

  absl::StatusOr<absl::btree_map<std::string, std::string>> ListMaps()
      override {
    AIRLANE_ASSIGN_OR_RETURN(const RedisReply pairs,
                             redis_.Call({"HGETALL", "airlane:maps"}));
    absl::btree_map<std::string, std::string> maps;
    for (size_t i = 0; i < pairs.items.size(); i += 2) {
      maps[pairs[i].text] = pairs[i + 1].text;
    }
    return maps;
  }

  absl::StatusOr<std::string> ReadMap(const std::string& /*name*/,
                                      const std::string& hash) override {
    std::string file;
    for (size_t index = 0;; ++index) {
      AIRLANE_ASSIGN_OR_RETURN(
          const RedisReply part,
          redis_.Call({"HGET", "airlane:file:" + hash, to_string(index)}));
      if (part.text.empty()) break;
      file += part.text;
    }
    if (file.empty()) return absl::NotFoundError("Redis lacks its file");
    return file;
  }

  absl::Status SaveMap(const std::string& name, const std::string& hash,
                       absl::string_view file) override {
    AIRLANE_ASSIGN_OR_RETURN(const Upload upload, Send(file));
    return Write({"put_map", name, hash, upload.key, upload.parts});
  }

  absl::Status DeleteMap(const std::string& name) override {
    return Write({"delete_map", name});
  }

  absl::StatusOr<std::vector<WorldHead>> List() override {
    std::vector<WorldHead> heads;
    absl::flat_hash_set<std::string> listed;  // SSCAN may repeat an id.
    std::string cursor = "0";
    do {
      AIRLANE_ASSIGN_OR_RETURN(const RedisReply page, Step({"list", cursor}));
      cursor = page[1].text;
      for (const RedisReply& head : page[2].items) {
        if (listed.insert(head[0].text).second) heads.push_back(HeadOf(head));
      }
    } while (cursor != "0");
    return heads;
  }

  absl::StatusOr<WorldHead> Find(const std::string& id) override {
    for (auto pause = kFirstHandoverPause;; pause *= 2) {
      const absl::StatusOr<RedisReply> reply = Step({"find", id, replica_});
      if (reply.ok()) return HeadOf((*reply)[1]);
      if (!absl::IsDeadlineExceeded(reply.status())) return reply.status();
      if (pause > kLastHandoverPause) {
        return absl::UnavailableError(absl::StrCat(
            "the replica that has world \"", id, "\" does not answer"));
      }
      std::this_thread::sleep_for(pause);
    }
  }

  absl::Status Create(const WorldHead& head, const Change& checkpoint,
                      absl::string_view map_file) override {
    AIRLANE_ASSIGN_OR_RETURN(const Upload upload, Send(map_file));
    return Write({"create", head.settings.id, head.revision.epoch,
                  head.revision.number, head.revision.term, replica_,
                  head.map_name, head.map_hash, head.settings.lease.count(),
                  head.settings.ephemeral ? "1" : "0", head.tally.obstacles,
                  head.tally.bodies, head.tally.zones, RecordOf(checkpoint),
                  upload.key, upload.parts, limits::kSharedWorlds});
  }

  absl::Status Delete(const std::string& id, uint64_t epoch) override {
    return Write({"delete", id, epoch});
  }

  absl::StatusOr<AppendOutcome> Append(const std::string& id,
                                       const LogEntry& entry) override {
    AIRLANE_ASSIGN_OR_RETURN(
        const RedisReply reply,
        Step({"append", id, entry.before.epoch, entry.before.number,
              entry.before.term, entry.term, entry.key(), entry.order().sender,
              entry.order().sequence,
              EncodeChange(entry.number(), entry.edits, entry.receipts),
              entry.tally.obstacles, entry.tally.bodies, entry.tally.zones,
              kLeastLogBytes, limits::kRememberedTerms}));
    return AppendOutcome{
        {static_cast<absl::StatusCode>(reply[2].number()), reply[3].text},
        reply[1].number() != 0};
  }

  absl::Status Refuse(const std::string& id, const Revision& revision,
                      const EditBatch& batch,
                      const absl::Status& why) override {
    return Write({"refuse", id, revision.epoch, revision.number, revision.term,
                  batch.key, batch.order.sender, batch.order.sequence,
                  why.raw_code(), why.message(), limits::kRememberedBatches});
  }

  absl::Status Compact(const std::string& id, const Revision& revision,
                       const Change& checkpoint) override {
    return Write({"compact", id, revision.epoch, revision.number, revision.term,
                  RecordOf(checkpoint)});
  }

  absl::StatusOr<StoredHistory> Read(const std::string& id, uint64_t epoch,
                                     std::optional<Revision> after) override {
    AIRLANE_ASSIGN_OR_RETURN(
        const RedisReply reply,
        after ? Step({"read", id, epoch, after->number, after->term})
              : Step({"load", id, epoch, replica_}));
    std::vector<std::string> records;
    for (const RedisReply& record : reply[3].items) {
      records.push_back(record.text);
    }
    StoredHistory stored;
    AIRLANE_ASSIGN_OR_RETURN(
        stored.history,
        HistoryOf(records, reply[2].number() != 0,
                  after ? std::optional(after->number) : std::nullopt,
                  reply[1].number()));
    for (const RedisReply& start : reply[4].items) {
      stored.terms[start[0].number()] = start[1].number();
    }
    return stored;
  }

  absl::StatusOr<News> AwaitNotices(
      std::chrono::milliseconds timeout) override {
    const uint64_t breaks = redis_.breaks();
    const std::string last = std::exchange(last_notice_, "");
    if (std::exchange(known_breaks_, breaks) != breaks || last.empty()) {
      AIRLANE_ASSIGN_OR_RETURN(
          const RedisReply newest,
          redis_.Probe({"XREVRANGE", kNotices, "+", "-", "COUNT", "1"}));
      last_notice_ = newest.items.empty() ? "0" : newest[0][0].text;
      return News{.follows_a_break = true};
    }
    AIRLANE_ASSIGN_OR_RETURN(
        const RedisReply streams,
        redis_.Probe({"XREAD", "COUNT", "5000", "BLOCK",
                      to_string(timeout.count()), "STREAMS", kNotices, last}));
    last_notice_ = last;
    News news;
    for (const RedisReply& entry : streams[0][1].items) {
      const RedisReply& fields = entry[1];
      last_notice_ = entry[0].text;
      news.notices.push_back(
          {fields[1].text,
           {fields[3].number(), fields[5].number(), fields[7].number()},
           fields[9].text == replica_});
    }
    return news;
  }

  absl::StatusOr<LeaseReport> ReportUse(
      const std::vector<std::string>& ids) override {
    for (size_t first = 0; first < ids.size(); first += kLeasesPerCall) {
      RedisWords words{"renew", replica_};
      for (size_t i = first; i < std::min(ids.size(), first + kLeasesPerCall);
           ++i) {
        words.emplace_back(ids[i]);
      }
      AIRLANE_RETURN_IF_ERROR(RunScript(words).status());
    }
    AIRLANE_ASSIGN_OR_RETURN(const RedisReply reply,
                             Step({"report", replica_, lease_grace_ms_}));
    LeaseReport report{.store_is_full = reply[2].number() != 0,
                       .was_silent = reply[3].number() != 0,
                       .leases_are_held = reply[4].number() != 0};
    for (const RedisReply& id : reply[1].items) {
      report.deleted.push_back(id.text);
    }
    for (const RedisReply& silent : reply[5].items) {
      if (name_.KnowsToBeDead(silent.text)) {
        Step({"leave", silent.text}).IgnoreError();
      }
    }
    return report;
  }

  absl::Status Leave() override { return Write({"leave", replica_}); }

  absl::Status ClaimEphemeral(const std::string& id) override {
    return Write({"claim", id, replica_});
  }

  absl::Status ReleaseEphemeral(const std::string& id,
                                uint64_t epoch) override {
    return Write({"release", id, epoch, replica_});
  }

  absl::StatusOr<bool> WasDeleted(uint64_t epoch) override {
    AIRLANE_ASSIGN_OR_RETURN(
        const RedisReply place,
        redis_.Call({"ZSCORE", "airlane:deleted", to_string(epoch)}));
    return !place.text.empty();
  }

  absl::Status ChangeEpoch(const std::string& id, uint64_t epoch) override {
    return Write({"change_epoch", id, epoch, NewEpoch()});
  }

 private:
  // An uploaded file under a temporary key, which expires unless a step renames
  // it.
  struct Upload {
    std::string key{};
    size_t parts = 0;
  };

  absl::StatusOr<Upload> Send(absl::string_view file) {
    if (file.empty()) return Upload();
    Upload upload{absl::StrCat("airlane:upload:", NewEpoch())};
    for (size_t at = 0; at < file.size(); at += kPartBytes) {
      AIRLANE_RETURN_IF_ERROR(
          redis_
              .Call({"HSET", upload.key, to_string(upload.parts++),
                     file.substr(at, kPartBytes)})
              .status());
      AIRLANE_RETURN_IF_ERROR(
          redis_.Call({"EXPIRE", upload.key, kUploadSeconds}).status());
    }
    return upload;
  }

  // Runs one step of the Lua script. The first word is the step's name.
  absl::StatusOr<RedisReply> Step(std::initializer_list<absl::AlphaNum> words) {
    RedisWords texts;
    for (const absl::AlphaNum& word : words) texts.push_back(word.Piece());
    return RunScript(texts);
  }

  // The same, for a step that has no results.
  absl::Status Write(std::initializer_list<absl::AlphaNum> words) {
    return Step(words).status();
  }

  absl::StatusOr<RedisReply> RunScript(const RedisWords& words) {
    RedisWords command{"EVALSHA", script_hash_, "0"};
    command.insert(command.end(), words.begin(), words.end());
    absl::StatusOr<RedisReply> reply = redis_.Call(command);
    // Redis forgets its scripts when it restarts.
    if (absl::StrContains(reply.status().message(), "NOSCRIPT")) {
      command[0] = "EVAL";
      command[1] = kRedisScript;
      reply = redis_.Call(command);
    }
    if (reply.ok()) AIRLANE_RETURN_IF_ERROR(StatusOf((*reply)[0].text, words));
    return reply;
  }

  Redis redis_;
  const std::string script_hash_ = HashOfScript(kRedisScript);
  const ReplicaName name_;
  const std::string& replica_ = name_.text();
  const std::string lease_grace_ms_;

  // The id of the last notice read. Empty until the end of the stream has been
  // found.
  std::string last_notice_;
  uint64_t known_breaks_ = 0;
};

}  // namespace

absl::StatusOr<Stores> OpenRedisStores(const RedisOptions& options) {
  AIRLANE_ASSIGN_OR_RETURN(RedisAddress address,
                           RedisAddress::Parse(options.url));
  const RedisTlsFiles& tls = options.tls;
  if (tls.certificate.empty() != tls.key.empty()) {
    return absl::InvalidArgumentError(
        "--store-cert and --store-key must be given together");
  }
  if (!address.has_tls && !(tls.authority.empty() && tls.key.empty())) {
    return absl::InvalidArgumentError(
        "--store-ca and --store-cert need a URL that starts with rediss://");
  }
  for (const std::string& path : {tls.authority, tls.certificate, tls.key}) {
    if (!path.empty()) AIRLANE_RETURN_IF_ERROR(ReadFile(path).status());
  }
  const auto store = std::make_shared<RedisStore>(std::move(address), options);
  return Stores{store, store};
}

}  // namespace airlane
