// The constructors that take an address. They are apart from the rest of Client
// and GameLoop, so that a game which only embeds the runtime links no gRPC.

#include "absl/strings/match.h"
#include "client/sdk/embedded/embedded_backend.h"
#include "client/sdk/game_loop.h"
#include "client/sdk/grpc/remote_backend.h"

namespace airlane {

Client::Client(const std::string& address, const ClientOptions& options)
    : backend_(absl::StartsWith(address, kEmbeddedScheme)
                   ? OpenEmbedded(address, options)
                   : std::make_unique<RemoteBackend>(address, options)) {}

GameLoop::GameLoop(const std::string& address, const ClientOptions& options)
    : GameLoop(Client(address, options)) {}

}  // namespace airlane
