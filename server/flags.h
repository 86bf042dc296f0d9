// Reads the server's settings.
#pragma once

#include <variant>

#include "server/server.h"

namespace airlane {

// Takes each setting from the command line, or else the environment, or else
// the config file. Returns an exit code instead if the program should end, as
// after --help or a usage error.
std::variant<ServerOptions, int> ReadFlags(int argc, char** argv);

}  // namespace airlane
