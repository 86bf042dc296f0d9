#pragma once

#include "client/cli/command_line.h"

namespace airlane {

void DeclareView(CommandLine& line);

}  // namespace airlane
