#include "absl/strings/str_cat.h"
#include "client/examples/city.h"
#include "client/examples/demo/acts.h"
#include "client/examples/demo/pen.h"

namespace airlane {
namespace {

constexpr size_t kPrisoners = 12;
constexpr Vec3 kFreedom{182, 22, 236};

class Prisoners final : public Act {
 public:
  // Their order fails, and they try again whenever the world changes. So the
  // game need not know of a hole, or of who made it.
  Prisoners(WorldLink& link, AgentId first) : Act(link, first) {
    for (size_t i = 0; i < kPrisoners; ++i) {
      AddActor(kCage.lo + Vec3(5) + Vec3(i % 4, 0, i / 4) * 5.0,
               {.radius = City::kAgentRadius});
      Order(i, MoveTo{kFreedom});
    }
  }

  void Play(double /*clock*/) override {
    for (size_t i = 0; i < kPrisoners; ++i) {
      if (actors()[i].has_arrived) Order(i, Wander{kFreedom, 12});
    }
  }

  Sight Describe() const override {
    const auto free = std::ranges::count_if(actors(), [](const Actor& actor) {
      return !kCage.Contains(actor.pose.position);
    });
    return {"Wall",
            free == 0 ? "These drones have no path. Press Space, and your "
                        "craft blows the wall open."
                      : "They found the hole by themselves. A new city locks "
                        "them up again.",
            absl::StrCat(free, " of ", kPrisoners, " free"),
            {kCage.center().x, kCage.center().y, kCage.hi.z},
            60};
  }
};

}  // namespace

void AddCage(Level& level) { AddPen(kCage, 0, level); }

std::unique_ptr<Act> MakePrisoners(WorldLink& link, AgentId first) {
  return std::make_unique<Prisoners>(link, first);
}

}  // namespace airlane
