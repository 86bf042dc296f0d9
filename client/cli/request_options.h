// The options that fill in a path request, which several commands share.
#pragma once

#include <string>

#include "client/cli/command_line.h"
#include "client/cli/commands.h"

namespace airlane {

void AddIgnoreOptions(CLI::App& command, Ignore& ignore);
void AddAgentOptions(CLI::App& command, std::optional<double>& radius,
                     Ignore& ignore, Tags& forbidden_zones);
void AddBarrierOptions(CLI::App& command, Ignore& ignore,
                       Tags& forbidden_zones);
void AddAltitudeOptions(CLI::App& command, AltitudeBand& altitude);

// Returns the --from option.
CLI::Option* AddEndpoints(CLI::App& command, PathRequest& request);

// Both return the --queries option. AddQueryOptions() also adds the options
// that control where a path may go.
CLI::Option* AddQueryFile(CLI::App& command, QueryArguments& queries);
CLI::Option* AddQueryOptions(CLI::App& command, QueryArguments& queries);

void AddCurveOptions(CommandLine& line, CLI::App& command,
                     PathRequest& request);

// Each option writes to `curve()`.
void AddAircraftLimits(CLI::App& command,
                       const std::function<CurveRequest&()>& curve);

// Adds --walker and --max-slope.
void AddWalkerChoice(CLI::App& command, WalkerChoice& choice);

// Adds the options for walking, and for routes that both fly and walk.
void AddWalkingOptions(CLI::App& command, PathRequest& request);

void AddSearchOptions(CLI::App& command, SearchOptions& search);

// Parses the options of AddSearchOptions() from text such as
// "graph=leaves,unit-cost" or "default". Throws CLI::ValidationError.
SearchOptions ParseSetting(const std::string& setting);

// Adds --map and --world. AddTargetOptions() adds --min-revision too.
void AddMapOrWorld(CommandLine& line, CLI::App& command, Target& target);
void AddTargetOptions(CommandLine& line, CLI::App& command, Target& target);

}  // namespace airlane
