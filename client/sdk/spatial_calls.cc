// The client's spatial queries and avoidance.

#include <utility>

#include "client/sdk/connection.h"
#include "proto/wire_spatial.h"

namespace airlane {
namespace {

using Stub = v1::SpatialService::Stub;

absl::Status Mismatch() {
  return absl::InternalError("the server's reply does not match the call");
}

v1::QueryBatchRequest BatchOf(std::span<const SpatialQuery> queries) {
  v1::QueryBatchRequest batch;
  for (const SpatialQuery& query : queries) ToWire(query, *batch.add_queries());
  return batch;
}

std::vector<size_t> KindsOf(std::span<const SpatialQuery> queries) {
  std::vector<size_t> kinds;
  kinds.reserve(queries.size());
  for (const SpatialQuery& query : queries) kinds.push_back(query.index());
  return kinds;
}

Client::AnswersReply AnswersOf(const v1::QueryBatchResponse& response,
                               const std::vector<size_t>& kinds) {
  if (static_cast<size_t>(response.answers_size()) != kinds.size()) {
    return Mismatch();
  }
  std::vector<absl::StatusOr<SpatialAnswer>> answers;
  for (const v1::SpatialAnswer& message : response.answers()) {
    const auto& answer = answers.emplace_back(FromWire(message));
    if (answer.ok() && answer->index() != kinds[answers.size() - 1]) {
      return Mismatch();
    }
  }
  return Stamped<decltype(answers)>{std::move(answers),
                                    FromWire(response.revision())};
}

v1::AvoidRequest StepOf(const Swarm& swarm) {
  v1::AvoidRequest request;
  ToWire(swarm, *request.mutable_swarm());
  return request;
}

Client::VelocitiesReply VelocitiesOf(const v1::AvoidResponse& response,
                                     size_t agents) {
  if (std::cmp_not_equal(response.velocities_size(), agents)) {
    return Mismatch();
  }
  return Stamped<std::vector<Vec3>>{FromWire(response.velocities()),
                                    FromWire(response.revision())};
}

}  // namespace

absl::StatusOr<Stamped<SpatialAnswer>> Client::QueryAny(
    const std::string& world, const SpatialQuery& query,
    const Revision& min_revision) {
  v1::QueryRequest request;
  ToWire(query, *request.mutable_query());
  ToWire(min_revision, *request.mutable_min_revision());
  AIRLANE_ASSIGN_OR_RETURN(const auto response,
                           connection_->CallIn(world, connection_->spatial(),
                                               &Stub::Query, request));
  AIRLANE_ASSIGN_OR_RETURN(SpatialAnswer answer, FromWire(response.answer()));
  if (answer.index() != query.index()) return Mismatch();
  return Stamped<SpatialAnswer>{std::move(answer),
                                FromWire(response.revision())};
}

Client::AnswersReply Client::QueryBatch(const std::string& world,
                                        std::span<const SpatialQuery> queries,
                                        const Revision& min_revision) {
  v1::QueryBatchRequest batch = BatchOf(queries);
  ToWire(min_revision, *batch.mutable_min_revision());
  AIRLANE_ASSIGN_OR_RETURN(const auto response,
                           connection_->CallIn(world, connection_->spatial(),
                                               &Stub::QueryBatch, batch));
  return AnswersOf(response, KindsOf(queries));
}

void Client::QueryBatchAsync(const std::string& world,
                             std::span<const SpatialQuery> queries,
                             std::function<void(AnswersReply)> done) {
  connection_->StartIn(
      world, connection_->spatial(), &Stub::AsyncQueryBatch, BatchOf(queries),
      [kinds = KindsOf(queries)](const auto& response) {
        return AnswersOf(response, kinds);
      },
      std::move(done));
}

Client::VelocitiesReply Client::Avoid(const std::string& world,
                                      const Swarm& swarm,
                                      const Revision& min_revision) {
  v1::AvoidRequest request = StepOf(swarm);
  ToWire(min_revision, *request.mutable_min_revision());
  AIRLANE_ASSIGN_OR_RETURN(const auto response,
                           connection_->CallIn(world, connection_->spatial(),
                                               &Stub::Avoid, request));
  return VelocitiesOf(response, swarm.agents.size());
}

void Client::AvoidAsync(const std::string& world, const Swarm& swarm,
                        std::function<void(VelocitiesReply)> done) {
  connection_->StartIn(
      world, connection_->spatial(), &Stub::AsyncAvoid, StepOf(swarm),
      [agents = swarm.agents.size()](const auto& response) {
        return VelocitiesOf(response, agents);
      },
      std::move(done));
}

}  // namespace airlane
