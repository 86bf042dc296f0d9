// The spelling of the commands that ask about space.
#pragma once

#include "client/cli/command_line.h"

namespace airlane {

void DeclareQuery(CommandLine& line);

}  // namespace airlane
