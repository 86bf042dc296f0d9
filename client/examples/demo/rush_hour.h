// The timed part of the demo.
#pragma once

#include "client/sdk/client.h"
#include "engine/base/interrupt.h"

namespace airlane {

// A game loop in miniature. It bakes a city, flies NPCs through it for a few
// seconds while airships drift across their paths, and prints the times. It
// leaves nothing on the server.
absl::Status RunRushHour(Client& client, Interrupt interrupt);

}  // namespace airlane
