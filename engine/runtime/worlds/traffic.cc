#include "engine/runtime/worlds/traffic.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/base/limits.h"

namespace airlane {

void FlightBoard::Post(PostedFlight flight) {
  const std::lock_guard lock(mutex_);
  std::swap(flights_[flight.agent], flight);
}

void FlightBoard::Move(AgentId agent, const Vec3& position) {
  const std::lock_guard lock(mutex_);
  const auto flight = flights_.find(agent);
  if (flight != flights_.end()) flight->second.position = position;
}

void FlightBoard::Erase(AgentId agent) {
  const std::lock_guard lock(mutex_);
  flights_.erase(agent);
}

size_t FlightBoard::Read(size_t most,
                         std::vector<PostedFlight>& flights) const {
  const std::lock_guard lock(mutex_);
  for (const auto& [agent, flight] : flights_) {
    if (flights.size() >= most) break;
    flights.push_back(flight);
  }
  return flights_.size();
}

std::shared_ptr<FlightBoard> WorldTraffic::OpenBoard() {
  auto board = std::make_shared<FlightBoard>();
  const std::lock_guard lock(mutex_);
  std::erase_if(boards_, [](const auto& each) { return each.expired(); });
  boards_.push_back(board);
  return board;
}

void WorldTraffic::AddCrowd(std::weak_ptr<SharedCrowd> crowd) {
  const std::lock_guard lock(mutex_);
  std::erase_if(crowds_,
                [](const auto& each) { return each.second.expired(); });
  crowds_[++last_crowd_] = std::move(crowd);
}

std::map<uint32_t, std::shared_ptr<SharedCrowd>> WorldTraffic::Crowds() const {
  std::map<uint32_t, std::shared_ptr<SharedCrowd>> living;
  const std::lock_guard lock(mutex_);
  for (const auto& [number, each] : crowds_) {
    if (auto crowd = each.lock()) living[number] = std::move(crowd);
  }
  return living;
}

void WorldTraffic::RecordSearch(std::chrono::nanoseconds latency) {
  const std::chrono::duration<double, std::micro> micros = latency;
  const double bucket = std::ceil(2 * std::log2(std::max(1.0, micros.count())));
  searches_[std::min(static_cast<size_t>(bucket), kBuckets - 1)].fetch_add(
      1, std::memory_order_relaxed);
}

WorldTraffic::Reading WorldTraffic::Read() const {
  Reading reading{.flights = {},
                  .tick_time = std::chrono::nanoseconds(tick_nanos_)};
  std::copy(searches_.begin(), searches_.end(), reading.searches.begin());
  const std::lock_guard lock(mutex_);
  for (const auto& each : boards_) {
    if (const auto board = each.lock()) {
      reading.tracked_paths +=
          board->Read(limits::kInspectedItems, reading.flights);
    }
  }
  return reading;
}

}  // namespace airlane
