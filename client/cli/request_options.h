// The options that fill in a path request, which several commands share.
#pragma once

#include <string>
#include <vector>

#include "client/cli/command_line.h"
#include "client/cli/commands.h"

namespace airlane {

CLI::Option* AddPoints(CLI::App& command, const std::string& name,
                       std::vector<Vec3>& points, const std::string& help);

void AddIgnoreOptions(CLI::App& command, Ignore& ignore);
void AddAgentOptions(CLI::App& command, std::optional<double>& radius,
                     Ignore& ignore, Tags& forbidden_zones);
void AddBarrierOptions(CLI::App& command, Ignore& ignore,
                       Tags& forbidden_zones);
void AddAltitudeOptions(CLI::App& command, AltitudeBand& altitude);

// Returns the --from option.
CLI::Option* AddEndpoints(CLI::App& command, PathRequest& request);

// These return the --queries option. The second also adds those that say where
// the path may go.
CLI::Option* AddQueryFile(CLI::App& command, QueryArguments& queries);
CLI::Option* AddQueryOptions(CLI::App& command, QueryArguments& queries);

void AddCurveOptions(CLI::App& command, PathRequest& request);

// Adds --walker and --max-slope.
void AddWalkerChoice(CLI::App& command, WalkerChoice& choice);

// Walks and mixed routes.
void AddWalkingOptions(CLI::App& command, PathRequest& request);

void AddSearchOptions(CLI::App& command, SearchOptions& search);

// Reads the same options from such as "graph=leaves,unit-cost", or "default".
// Throws CLI::ValidationError.
SearchOptions ParseSetting(const std::string& setting);

// Adds --map, --world and --min-revision.
void AddVenueOptions(CommandLine& line, CLI::App& command, Venue& venue);

}  // namespace airlane
