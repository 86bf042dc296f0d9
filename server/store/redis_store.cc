// The part of the Redis store that runs here. redis_store.lua is the rest.

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "proto/wire_records.h"
#include "server/log.h"
#include "server/store/redis.h"
#include "server/store/redis_script.h"
#include "server/store/stores.h"

namespace airlane {
namespace {

using std::to_string;

// Small, so that a map in transit holds up no update for long.
constexpr size_t kPartBytes = size_t{1} << 20;
constexpr const char* kUploadSeconds = "600";
constexpr size_t kLeasesPerCall = 1000;
constexpr const char* kNotices = "airlane:notices";

WorldHead HeadOf(const RedisReply& reply) {
  return {{reply[0].text, false, std::chrono::nanoseconds(reply[3].number())},
          reply[1].text,
          reply[2].text,
          {reply[4].number(), reply[5].number()},
          {reply[6].number(), reply[7].number(), reply[8].number()}};
}

// `words` start with the step, and then the name of any world or map.
absl::Status StatusOf(const std::string& outcome, const Redis::Words& words) {
  if (outcome == "ok") return absl::OkStatus();
  if (outcome == "conflict") return absl::AbortedError("");
  if (outcome == "missing") return NoSuch("world", words[1]);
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
  RedisStore(std::shared_ptr<Redis> redis, std::string script_hash)
      : redis_(std::move(redis)), script_hash_(std::move(script_hash)) {}

  bool is_shared() const override { return true; }

  absl::StatusOr<absl::btree_map<std::string, std::string>> ListMaps()
      override {
    AIRLANE_ASSIGN_OR_RETURN(const RedisReply pairs,
                             redis_->Call({"HGETALL", "airlane:maps"}));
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
          redis_->Call({"HGET", "airlane:file:" + hash, to_string(index)}));
      if (part.text.empty()) break;
      file += part.text;
    }
    if (file.empty()) return absl::NotFoundError("Redis lacks its file");
    return file;
  }

  absl::Status SaveMap(const std::string& name, const std::string& hash,
                       absl::string_view file) override {
    AIRLANE_ASSIGN_OR_RETURN(const Upload upload, Send(file));
    return Step({"put_map", name, hash, upload.key, to_string(upload.parts)})
        .status();
  }

  absl::Status DeleteMap(const std::string& name) override {
    return Step({"delete_map", name}).status();
  }

  absl::StatusOr<std::vector<WorldHead>> List() override {
    std::vector<WorldHead> heads;
    absl::flat_hash_set<std::string> listed;  // A scan may give one twice.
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
    AIRLANE_ASSIGN_OR_RETURN(const RedisReply reply, Step({"find", id}));
    return HeadOf(reply[1]);
  }

  absl::Status Create(const WorldHead& head, const Change& checkpoint,
                      absl::string_view map_file) override {
    AIRLANE_ASSIGN_OR_RETURN(const Upload upload, Send(map_file));
    return Step({"create", head.settings.id, to_string(head.revision.epoch),
                 head.map_name, head.map_hash,
                 to_string(head.settings.lease.count()),
                 to_string(head.tally.obstacles), to_string(head.tally.bodies),
                 to_string(head.tally.zones),
                 EncodeChange(0, checkpoint.edits, {}), upload.key,
                 to_string(upload.parts), to_string(limits::kSharedWorlds)})
        .status();
  }

  absl::Status Delete(const std::string& id, uint64_t epoch) override {
    return Step({"delete", id, to_string(epoch)}).status();
  }

  absl::StatusOr<bool> Append(const std::string& id, const Revision& revision,
                              std::span<const Edit> edits, uint64_t key,
                              const Tally& tally) override {
    const std::string record = EncodeChange(
        revision.number, edits, std::array{AppliedBatch{key, revision.number}});
    AIRLANE_ASSIGN_OR_RETURN(
        const RedisReply reply,
        Step({"append", id, to_string(revision.epoch),
              to_string(revision.number), record, to_string(tally.obstacles),
              to_string(tally.bodies), to_string(tally.zones),
              to_string(kLeastLogBytes)}));
    return reply[1].number() != 0;
  }

  absl::Status Compact(const std::string& id, uint64_t epoch,
                       const Change& checkpoint) override {
    return Step({"compact", id, to_string(epoch),
                 to_string(checkpoint.revision),
                 EncodeChange(checkpoint.revision, checkpoint.edits,
                              checkpoint.batches)})
        .status();
  }

  absl::StatusOr<History> Read(const std::string& id, uint64_t epoch,
                               std::optional<uint64_t> after) override {
    AIRLANE_ASSIGN_OR_RETURN(
        const RedisReply reply,
        Step({"read", id, to_string(epoch), after ? to_string(*after) : ""}));
    std::vector<std::string> records;
    for (const RedisReply& record : reply[3].items) {
      records.push_back(record.text);
    }
    return HistoryOf(records, reply[2].number() != 0, after, reply[1].number());
  }

  absl::StatusOr<std::vector<Notice>> AwaitNotices(
      std::chrono::milliseconds patience) override {
    std::vector<Notice> notices;
    const std::string last = std::exchange(last_notice_, "");
    if (last.empty()) {
      AIRLANE_ASSIGN_OR_RETURN(
          const RedisReply newest,
          redis_->Probe({"XREVRANGE", kNotices, "+", "-", "COUNT", "1"}));
      last_notice_ = newest.items.empty() ? "0" : newest[0][0].text;
      return notices;
    }
    AIRLANE_ASSIGN_OR_RETURN(const RedisReply streams,
                             redis_->Probe({"XREAD", "COUNT", "5000", "BLOCK",
                                            to_string(patience.count()),
                                            "STREAMS", kNotices, last}));
    last_notice_ = last;
    for (const RedisReply& entry : streams[0][1].items) {
      const RedisReply& fields = entry[1];
      last_notice_ = entry[0].text;
      notices.push_back(
          {fields[1].text, {fields[3].number(), fields[5].number()}});
    }
    return notices;
  }

  absl::Status RenewLeases(const std::vector<std::string>& ids) override {
    for (size_t first = 0; first < ids.size(); first += kLeasesPerCall) {
      Redis::Words words{"renew"};
      for (size_t i = first; i < std::min(ids.size(), first + kLeasesPerCall);
           ++i) {
        words.emplace_back(ids[i]);
      }
      AIRLANE_RETURN_IF_ERROR(Step(words).status());
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<std::string>> DeleteLapsed() override {
    AIRLANE_ASSIGN_OR_RETURN(const RedisReply reply, Step({"delete_lapsed"}));
    std::vector<std::string> ids;
    for (const RedisReply& id : reply[1].items) ids.push_back(id.text);
    return ids;
  }

  absl::Status ChangeEpoch(const std::string& id, uint64_t epoch) override {
    return Step({"change_epoch", id, to_string(epoch), to_string(NewEpoch())})
        .status();
  }

 private:
  // A file under a key of its own, which expires unless a step takes it over.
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
              ->Call({"HSET", upload.key, to_string(upload.parts++),
                      file.substr(at, kPartBytes)})
              .status());
      AIRLANE_RETURN_IF_ERROR(
          redis_->Call({"EXPIRE", upload.key, kUploadSeconds}).status());
    }
    return upload;
  }

  absl::StatusOr<RedisReply> Step(const Redis::Words& words) {
    Redis::Words command{"EVALSHA", script_hash_, "0"};
    command.insert(command.end(), words.begin(), words.end());
    absl::StatusOr<RedisReply> reply = redis_->Call(command);
    // Redis forgets its scripts when it restarts.
    if (absl::StrContains(reply.status().message(), "NOSCRIPT")) {
      command[0] = "EVAL";
      command[1] = kRedisScript;
      reply = redis_->Call(command);
    }
    if (reply.ok()) AIRLANE_RETURN_IF_ERROR(StatusOf((*reply)[0].text, words));
    return reply;
  }

  const std::shared_ptr<Redis> redis_;
  const std::string script_hash_;
  std::string last_notice_;  // Empty until it is known where they have got to.
};

// A managed Redis may not tell, and is then taken on trust.
void WarnIfLossy(Redis& redis) {
  for (const auto& [setting, safe] : {std::pair("appendonly", "yes"),
                                      {"appendfsync", "always"},
                                      {"maxmemory-policy", "noeviction"}}) {
    const std::string value =
        redis.Call({"CONFIG", "GET", setting}).value_or(RedisReply())[1].text;
    if (value.empty() || value == safe) continue;
    LogWarning(absl::StrCat("Redis may lose acknowledged updates: its ",
                            setting, " is ", value, ", not ", safe));
  }
}

}  // namespace

absl::StatusOr<Stores> OpenRedisStores(const std::string& url) {
  AIRLANE_ASSIGN_OR_RETURN(RedisAddress address, RedisAddress::Parse(url));
  AIRLANE_ASSIGN_OR_RETURN(std::shared_ptr<Redis> redis,
                           Redis::Open(std::move(address)));
  WarnIfLossy(*redis);
  AIRLANE_ASSIGN_OR_RETURN(RedisReply script,
                           redis->Call({"SCRIPT", "LOAD", kRedisScript}));
  const auto store =
      std::make_shared<RedisStore>(std::move(redis), std::move(script.text));
  return Stores{store, store};
}

}  // namespace airlane
