#include "client/examples/demo/game.h"

#include "client/examples/demo/acts.h"
#include "client/examples/demo/hunt.h"
#include "client/examples/demo/pen.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// The ship flies above the city, and the yard lies beyond it along z.
Aabb BoundsRound(const City& city) {
  return {city.bounds().lo, city.bounds().hi + Vec3(0, 27, 56)};
}

}  // namespace

Level Game::BuildLevel(const City& city) {
  Level level = city.Build();
  const auto [lo, hi] = BoundsRound(city);
  AddBox({{lo.x, lo.y, city.bounds().hi.z}, {hi.x, 0, hi.z}}, level);
  return level;
}

Level Game::BuildPens() {
  Level pens;
  AddHall(pens);
  AddCage(pens);
  return pens;
}

BakeOptions Game::BakeOptionsFor(const City& city, double voxel_size) {
  return {.voxel_size = voxel_size,
          .radii = {Hunt::kSmallRadius, Hunt::kLargeRadius},
          .walkers = {{.radius = 0.5, .height = 2, .step = 0.5}},
          .bounds = BoundsRound(city)};
}

Game::Game(Client& client, const std::string& world, const City& city,
           const PartMaps& parts)
    : loop_(client),
      link_(loop_.Join(world)),
      craft_(client, world, link_, BoundsRound(city),
             {kCage.center().x, kCage.center().y, kCage.hi.z + 18}) {
  link_.Update(AddPart{.name = "pens", .map = parts.pens});
  acts_.push_back(MakeSwarm(link_, 100));
  acts_.push_back(MakeJet(link_, 200));
  acts_.push_back(MakeCarrier(link_, 300, parts.ship));
  acts_.push_back(MakePrisoners(link_, 400));
  acts_.push_back(std::make_unique<Hunt>(link_, 500, city, craft_));
}

absl::Status Game::Tick(const Input& input, double seconds) {
  link_.Poll();
  for (const AgentReport& report : link_.PollAgents()) {
    for (const auto& act : acts_) act->Observe(report);
  }
  AIRLANE_RETURN_IF_ERROR(craft_.Fly(input.steering, seconds));
  if (input.fires) AIRLANE_RETURN_IF_ERROR(craft_.Fire());
  for (const auto& act : acts_) act->Play(clock_);
  link_.Update(SetClock{clock_});
  link_.StepAgents(seconds);
  link_.Flush();
  clock_ += seconds;
  return absl::OkStatus();
}

std::vector<Sight> Game::Describe() const {
  std::vector<Sight> sights;
  sights.reserve(acts_.size());
  for (const auto& act : acts_) sights.push_back(act->Describe());
  return sights;
}

}  // namespace airlane
