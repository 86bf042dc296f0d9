// The query commands, with and without a server.

#include <algorithm>

#include "client/cli/commands.h"
#include "engine/base/status_macros.h"
#include "engine/spatial/surveyor.h"

namespace airlane {
namespace {

constexpr size_t kBatch = 1024;

// An invalid single query fails the command. An invalid row of a file is only
// reported, and the other rows still run.
absl::Status Show(const AnsweredQuery& answered, const Printer& printer) {
  if (!answered.row) AIRLANE_RETURN_IF_ERROR(answered.answer.status());
  printer.Show(answered);
  return absl::OkStatus();
}

}  // namespace

absl::Status RunQueries(Client* client, const Target& target,
                        std::span<const SpatialQuery> queries,
                        const QueryArguments& rows, const Printer& printer) {
  const auto row_of = [&](size_t index) {
    return rows.file.empty() ? std::nullopt : std::optional(index * rows.every);
  };
  if (client == nullptr) {
    AIRLANE_ASSIGN_OR_RETURN(const SnapshotPtr snapshot,
                             ReadLocalSnapshot(target.map_file));
    Pathfinder pathfinder;
    const Surveyor surveyor(*snapshot, pathfinder);
    for (size_t i = 0; i < queries.size(); ++i) {
      const Instant began = Instant::clock::now();
      const auto answer = surveyor.AnswerAny(queries[i]);
      AIRLANE_RETURN_IF_ERROR(
          Show({row_of(i), answer, 0, Instant::clock::now() - began}, printer));
    }
    return absl::OkStatus();
  }
  for (size_t done = 0; done < queries.size();) {
    AIRLANE_ASSIGN_OR_RETURN(
        const auto reply,
        client->QueryBatch(
            target.world,
            queries.subspan(done, std::min(kBatch, queries.size() - done)),
            {.number = target.min_revision}));
    for (const auto& answer : reply.value) {
      AIRLANE_RETURN_IF_ERROR(
          Show({row_of(done++), answer, reply.revision.number}, printer));
    }
  }
  return absl::OkStatus();
}

}  // namespace airlane
