#pragma once

#include "client/cli/command_line.h"

namespace airlane {

// `backup`, `restore`, `map download`, `world export` and `world import`. The
// two groups must have been declared.
void DeclareBackups(CommandLine& line);

}  // namespace airlane
