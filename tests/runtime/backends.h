// One suite, which runs the same game code against every kind of back end. Each
// test program instantiates it with the kinds that it can link.
#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "client/sdk/game_loop.h"
#include "engine/format/airmap.h"
#include "tests/support/event_log.h"
#include "tests/support/eventually.h"
#include "tests/support/scenes.h"

namespace airlane {

class BackendRig {
 public:
  virtual ~BackendRig() = default;
  virtual Client& client() = 0;

  // What a game does for its back end on each frame.
  virtual void Frame() {}
};

struct RigKind {
  const char* name;
  std::unique_ptr<BackendRig> (*make)();

  friend std::ostream& operator<<(std::ostream& out, const RigKind& kind) {
    return out << kind.name;
  }
};

template <typename Rig>
RigKind KindOf(const char* name) {
  return {name, []() -> std::unique_ptr<BackendRig> {
            return std::make_unique<Rig>();
          }};
}

class Backends : public testing::TestWithParam<RigKind> {
 protected:
  Backends() { Host("w", TwoRooms()); }

  Client& client() { return rig_->client(); }

  // Uploads the map and creates a world of it, both under `name`.
  void Host(const std::string& name, const MapPtr& map) {
    client().UploadMap(name, EncodeAirmap(*map).value()).value();
    client().CreateWorld(name, name).value();
  }

  // Plays frames until the condition holds.
  bool PlayUntil(const std::function<bool()>& condition) {
    return Eventually([&] {
      rig_->Frame();
      return condition();
    });
  }

  // Polls a link until `count` events of one kind have come.
  template <typename Kind>
  EventLog<GameEvent> Await(WorldLink& link, size_t count = 1) {
    EventLog<GameEvent> log;
    EXPECT_TRUE(PlayUntil([&] {
      log.Append(link.Poll());
      return log.All<Kind>().size() >= count;
    }));
    return log;
  }

  const std::unique_ptr<BackendRig> rig_ = GetParam().make();
  GameLoop loop_{client()};
};

}  // namespace airlane
