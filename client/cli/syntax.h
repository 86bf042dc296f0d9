// Functions that add subcommands and their options to the command line. The
// help lists the subcommands in the order in which main() adds them.
#pragma once

#include "client/cli/command_line.h"

namespace airlane {

void DeclareBake(CommandLine& line);
void DeclareMap(CommandLine& line);
void DeclareQuery(CommandLine& line);
void DeclareView(CommandLine& line);

// Adds `world`, `obstacle`, `zone`, `shape` and `body`.
void DeclareWorlds(CommandLine& line);

// Adds `part`, `hole` and `link`.
void DeclareAlterations(CommandLine& line);

// Adds `backup`, `restore`, `map download`, `world export` and `world import`.
// Call it after DeclareMap() and DeclareWorlds().
void DeclareBackups(CommandLine& line);

// Appends examples to the help of `root` and of the subcommands under it.
void AddHelpExamples(CLI::App& root);

}  // namespace airlane
