// Declares subcommands, and runs the one that was chosen.
#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "client/cli/printer.h"
#include "client/cli/server_options.h"
#include "client/sdk/client.h"
#include "engine/base/status_macros.h"

namespace airlane {

class CommandLine {
 public:
  CommandLine();

  CLI::App& Group(const std::string& name, const std::string& help);

  // Each adds a subcommand that runs `action`. All commands take --json, and
  // remote ones also take the options of ServerChoice.
  CLI::App& Command(CLI::App& parent, const std::string& name,
                    const std::string& help,
                    std::function<absl::Status()> action);
  CLI::App& RemoteCommand(CLI::App& parent, const std::string& name,
                          const std::string& help,
                          std::function<absl::Status()> action);
  CLI::App& root() { return app_; }

  // RequireOneOf() requires exactly one of the options, and RequireAnyOf() at
  // least one.
  void RequireOneOf(const CLI::App& command,
                    const std::vector<CLI::Option*>& options);
  void RequireAnyOf(const CLI::App& command,
                    const std::vector<CLI::Option*>& options);

  // Runs `finish` once the options of the chosen command have been read. It may
  // throw a CLI::ParseError.
  void AfterParsing(const CLI::App& command, std::function<void()> finish) {
    late_checks_.emplace_back([&command, run = std::move(finish)] {
      if (command.parsed()) run();
    });
  }

  // Allocates a value for options to write to. It lives as long as the
  // CommandLine.
  template <typename T>
  T& Keep(T initial = {}) {
    const auto value = std::make_shared<T>(std::move(initial));
    kept_.push_back(value);
    return *value;
  }

  // These are for actions, which run after parsing. ClientUnless() returns null
  // if a map file was given, since no server is needed then.
  Client& client();
  Client* ClientUnless(const std::string& map_file) {
    return map_file.empty() ? &client() : nullptr;
  }
  const Printer& printer() const {
    return json_ ? *json_printer_ : *text_printer_;
  }

  // Returns the exit code: 0, 1 for an error, or 2 for wrong usage.
  int Run(int argc, char** argv);

 private:
  CLI::App app_;
  std::vector<std::shared_ptr<void>> kept_;
  std::vector<std::function<void()>> late_checks_;
  std::function<absl::Status()> chosen_;
  bool json_ = false;
  ServerChoice server_;
  ClientOptions client_options_;
  std::unique_ptr<Client> client_;
  std::unique_ptr<Printer> json_printer_ = MakeJsonPrinter();
  std::unique_ptr<Printer> text_printer_ = MakeTextPrinter();
};

// Prints a result, or each element of a list of results. Returns its status.
template <typename T>
absl::Status Show(const CommandLine& line, const absl::StatusOr<T>& result) {
  if (result.ok()) line.printer().Show(*result);
  return result.status();
}

template <typename T>
absl::Status Show(const CommandLine& line,
                  const absl::StatusOr<std::vector<T>>& results) {
  AIRLANE_RETURN_IF_ERROR(results.status());
  for (const T& result : *results) line.printer().Show(result);
  return absl::OkStatus();
}

using Numbers = std::vector<double>;

// An option that takes comma-separated numbers. `shape` names them for the
// help, as in "X,Y,Z", and so sets how many there must be.
CLI::Option* AddNumbers(CLI::App& command, const std::string& name,
                        const std::string& shape, const std::string& help,
                        std::function<void(const Numbers&)> store);

// An option that takes X,Y,Z. `Point` is a Vec3, or an optional one.
template <typename Point>
CLI::Option* AddPoint(CLI::App& command, const std::string& name, Point& point,
                      const std::string& help) {
  return AddNumbers(command, name, "X,Y,Z", help,
                    [&](const Numbers& n) { point = Vec3(n[0], n[1], n[2]); });
}

// An option that takes X,Y,Z and may be repeated.
CLI::Option* AddPoints(CLI::App& command, const std::string& name,
                       std::vector<Vec3>& points, const std::string& help);

// An option that takes one word and may be repeated. The help shows the word as
// `type`.
CLI::Option* AddWords(CLI::App& command, const std::string& name,
                      const std::string& type, std::vector<std::string>& words,
                      const std::string& help);

CLI::Option* AddBox(CLI::App& command, const std::string& name,
                    std::optional<Aabb>& box, const std::string& help);

// Like CLI::Range, but refuses NaN too.
CLI::Validator Between(double least, double most);

// An option that takes a number from `least` to `most`.
template <typename Number>
CLI::Option* AddInRange(CLI::App& command, const std::string& name,
                        Number& value, double least, double most,
                        const std::string& help) {
  return command.add_option(name, value, help)->check(Between(least, most));
}

// Options that are added while the result exists are listed under `heading` in
// the help.
[[nodiscard]] inline auto HelpSection(CLI::App& command, const char* heading) {
  CLI::OptionDefaults* defaults = command.option_defaults();
  const std::string outer = defaults->get_group();
  defaults->group(heading);
  return absl::MakeCleanup([defaults, outer] { defaults->group(outer); });
}

}  // namespace airlane
