// The spelling of the commands about worlds and what they hold.
#pragma once

#include "client/cli/command_line.h"

namespace airlane {

void DeclareWorld(CommandLine& line);
void DeclareObstacle(CommandLine& line);
void DeclareZone(CommandLine& line);
void DeclareShape(CommandLine& line);
void DeclareBody(CommandLine& line);

}  // namespace airlane
