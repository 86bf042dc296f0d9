// The client's spatial queries and avoidance.

#include <utility>

#include "client/sdk/grpc/remote_backend.h"
#include "proto/wire_spatial.h"

namespace airlane {
namespace {

using Stub = v1::SpatialService::Stub;

absl::Status Mismatch() {
  return absl::InternalError("the server's reply does not match the call");
}

auto BatchOf(std::span<const SpatialQuery> queries) {
  auto batch = MakeInArena<v1::QueryBatchRequest>();
  ToWire(queries, *batch->mutable_queries());
  return batch;
}

Client::AnswersReply AnswersOf(const v1::QueryBatchResponse& response,
                               const std::vector<size_t>& kinds) {
  if (static_cast<size_t>(response.answers_size()) != kinds.size()) {
    return Mismatch();
  }
  std::vector<absl::StatusOr<SpatialAnswer>> answers;
  for (const v1::SpatialAnswer& message : response.answers()) {
    const auto& answer = answers.emplace_back(TryFromWire(message));
    if (answer.ok() && answer->index() != kinds[answers.size() - 1]) {
      return Mismatch();
    }
  }
  return Stamped<decltype(answers)>{std::move(answers),
                                    FromWire(response.revision())};
}

auto ReaderOfAnswers(std::span<const SpatialQuery> queries) {
  std::vector<size_t> kinds;
  kinds.reserve(queries.size());
  for (const SpatialQuery& query : queries) kinds.push_back(query.index());
  return [expected = std::move(kinds)](const auto& response) {
    return AnswersOf(response, expected);
  };
}

auto StepOf(const Swarm& swarm) {
  auto request = MakeInArena<v1::AvoidRequest>();
  ToWire(swarm, *request->mutable_swarm());
  return request;
}

auto ReaderOfVelocities(size_t agents) {
  return [agents](const auto& response) -> Client::VelocitiesReply {
    if (std::cmp_not_equal(response.velocities_size(), agents)) {
      return Mismatch();
    }
    return Stamped<std::vector<Vec3>>{FromWire(response.velocities()),
                                      FromWire(response.revision())};
  };
}

}  // namespace

absl::StatusOr<Stamped<SpatialAnswer>> RemoteBackend::QueryAny(
    const std::string& world, const SpatialQuery& query,
    const Revision& min_revision) {
  v1::QueryRequest request;
  ToWire(query, *request.mutable_query());
  ToWire(min_revision, *request.mutable_min_revision());
  AIRLANE_ASSIGN_OR_RETURN(
      const auto response,
      connection_.CallIn(world, connection_.spatial(), &Stub::Query, request));
  AIRLANE_ASSIGN_OR_RETURN(SpatialAnswer answer,
                           TryFromWire(response.answer()));
  if (answer.index() != query.index()) return Mismatch();
  return Stamped<SpatialAnswer>{std::move(answer),
                                FromWire(response.revision())};
}

Client::AnswersReply RemoteBackend::QueryBatch(
    const std::string& world, std::span<const SpatialQuery> queries,
    const Revision& min_revision, Callback<Client::AnswersReply> done) {
  return connection_.ReadIn(world, connection_.spatial(), &Stub::QueryBatch,
                            &Stub::AsyncQueryBatch, BatchOf(queries),
                            min_revision, ReaderOfAnswers(queries),
                            std::move(done));
}

Client::VelocitiesReply RemoteBackend::Avoid(
    const std::string& world, const Swarm& swarm, const Revision& min_revision,
    Callback<Client::VelocitiesReply> done) {
  return connection_.ReadIn(world, connection_.spatial(), &Stub::Avoid,
                            &Stub::AsyncAvoid, StepOf(swarm), min_revision,
                            ReaderOfVelocities(swarm.agents.size()),
                            std::move(done));
}

}  // namespace airlane
