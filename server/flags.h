#pragma once

#include <variant>

#include "server/server.h"

namespace airlane {

// Takes each setting from the command line, or else the environment, or else
// the config file. Gives an exit code if there is nothing more to do.
std::variant<ServerOptions, int> ReadFlags(int argc, char** argv);

}  // namespace airlane
