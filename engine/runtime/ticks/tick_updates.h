#pragma once

#include "engine/runtime/ticks/tick_request.h"
#include "engine/runtime/worlds/live_world.h"

namespace airlane {

// Applies a tick's updates, and says what became of them. It leaves the tick's
// number and revision unset.
TickDone ApplyUpdates(TickUpdates updates, LiveWorld& world,
                      Interrupt interrupt);

}  // namespace airlane
