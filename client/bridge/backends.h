#pragma once

#include <memory>
#include <string>

#include "client/bridge/backend.h"
#include "client/sdk/client.h"
#include "engine/bake/map.h"

namespace airlane {

// A world in this process, with no server.
std::unique_ptr<Backend> MakeLocalBackend(std::shared_ptr<const Map> map);

// A world on the client's server.
std::unique_ptr<Backend> MakeRemoteBackend(const Client& client,
                                           std::string world);

}  // namespace airlane
