// The spelling of the commands that make and manage maps.
#pragma once

#include "client/cli/command_line.h"

namespace airlane {

void DeclareBake(CommandLine& line);
void DeclareMap(CommandLine& line);

}  // namespace airlane
