// The fly command, which makes an agent of each row of a query file.

#include <deque>

#include "absl/strings/str_format.h"
#include "client/cli/answers_json.h"
#include "client/cli/commands.h"
#include "client/cli/progress_bar.h"
#include "client/sdk/game_loop.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

// Every point is kept until the end, and printed.
constexpr double kMostPoints = 50'000'000;

struct Trip {
  std::vector<Vec3> points;
  std::optional<size_t> arrival{};  // The tick.
  std::optional<std::string> failure{};
};

// Flushes the link, and waits for its step.
absl::StatusOr<AgentReport> AwaitStep(GameLoop& loop, WorldLink& link,
                                      std::chrono::nanoseconds timeout) {
  const uint64_t tick = link.Flush();
  for (const Instant deadline = Instant::clock::now() + timeout;
       Instant::clock::now() < deadline; loop.WaitUntil(deadline)) {
    std::vector<AgentReport> reports = link.PollAgents();
    for (const GameEvent& event : link.Poll()) {
      if (const auto* done = std::get_if<TickDone>(&event)) {
        AIRLANE_RETURN_IF_ERROR(done->status);
      }
    }
    for (AgentReport& report : reports) {
      if (report.tick == tick) return std::move(report);
      if (!report.events.empty()) {
        return absl::InvalidArgumentError(report.events.front().message);
      }
    }
  }
  return absl::DeadlineExceededError("the server did not answer a tick");
}

void Record(const AgentReport& report, std::vector<Trip>& trips) {
  for (const AgentPose& pose : report.poses) {
    trips.at(pose.agent).points.push_back(pose.position);
  }
  for (const AgentEvent& event : report.events) {
    Trip& trip = trips.at(event.agent);
    if (event.kind == AgentEvent::Kind::kArrived && !trip.arrival) {
      trip.arrival = trip.points.size() - 1;
    }
    if (event.kind == AgentEvent::Kind::kMovingAgain) trip.failure.reset();
    if (event.kind == AgentEvent::Kind::kFailed) trip.failure = event.message;
  }
}

void Print(size_t row, const Trip& trip, double tick_rate,
           const Printer& printer) {
  const char* status = trip.arrival   ? "arrived"
                       : trip.failure ? "failed"
                                      : "moving";
  Json json{{"row", row}, {"status", status}};
  std::string text = absl::StrFormat("row %d: %s", row, status);
  if (trip.arrival) {
    const double seconds = static_cast<double>(*trip.arrival) / tick_rate;
    json["seconds"] = seconds;
    absl::StrAppendFormat(&text, " after %.2f s", seconds);
  } else if (trip.failure) {
    json["message"] = *trip.failure;
    absl::StrAppend(&text, ": ", *trip.failure);
  }
  Json& points = json["points"] = Json::array();
  for (const Vec3& point : trip.points) points.push_back(ToJson(point));
  const Vec3& end = trip.points.back();
  absl::StrAppendFormat(&text, "; flew %.2f, and is at %.3f,%.3f,%.3f",
                        LengthOf(trip.points), end.x, end.y, end.z);
  printer.Say(text, json);
}

absl::Status Fly(Client& client, const std::string& world,
                 const FlyArguments& arguments, const Printer& printer) {
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<PathRequest> requests,
                           RequestsOf(arguments.queries));
  const double ticks = std::round(arguments.seconds * arguments.tick_rate);
  if (ticks * static_cast<double>(requests.size()) > kMostPoints) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the rows times the ticks may be at most ", FormatNumber(kMostPoints),
        "; lower --seconds, or raise --every"));
  }
  AIRLANE_RETURN_IF_ERROR(client.GetWorld(world).status());
  GameLoop loop(client);
  WorldLink& link = loop.Join(world);
  link.set_agent_delay(arguments.delay);
  std::vector<Trip> trips;
  for (const PathRequest& request : requests) {
    const CurveRequest aircraft = request.curve.value_or(CurveRequest());
    link.AddAgent(trips.size(), request.start,
                  {.radius = request.radius,
                   .max_speed = arguments.speed,
                   .max_acceleration = arguments.acceleration,
                   .locomotion = request.locomotion,
                   .walker = request.walker,
                   .min_speed = aircraft.min_speed,
                   .turn_radius = aircraft.turn_radius,
                   .climb_angle = aircraft.climb_angle,
                   .dive_angle = aircraft.dive_angle});
    link.Order(trips.size(), MoveTo{request.goal}, request);
    trips.push_back({{request.start}});
  }

  ProgressBar bar("flying");
  std::deque<AgentReport> under_way;
  for (size_t tick = 0; static_cast<double>(tick) < ticks; ++tick) {
    link.StepAgents(1 / arguments.tick_rate);
    AIRLANE_ASSIGN_OR_RETURN(under_way.emplace_back(),
                             AwaitStep(loop, link, client.options().timeout));
    if (under_way.size() > arguments.delay) {
      Record(under_way.front(), trips);
      under_way.pop_front();
    } else {
      for (Trip& trip : trips) trip.points.push_back(trip.points.front());
    }
    bar.Show(static_cast<double>(tick) / ticks);
  }
  bar.Clear();
  for (size_t i = 0; i < trips.size(); ++i) {
    Print(i * arguments.queries.every, trips[i], arguments.tick_rate, printer);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status RunFly(Client* client, const FlyArguments& arguments,
                    const Printer& printer) {
  if (client != nullptr) {
    return Fly(*client, arguments.target.world, arguments, printer);
  }
  AIRLANE_ASSIGN_OR_RETURN(
      const Runtime runtime,
      OpenLocalWorld(arguments.target.map_file,
                     {.workers = 1, .max_expansions = limits::kExpansions}));
  Client local(runtime, {.timeout = limits::kMaxLifetime});
  return Fly(local, kLocalWorld, arguments, printer);
}

}  // namespace airlane
