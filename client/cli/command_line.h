// Declares subcommands, and runs the one that was chosen.
#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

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

  // A command takes --json and, if it is remote, those of ServerChoice.
  CLI::App& Command(CLI::App& parent, const std::string& name,
                    const std::string& help,
                    std::function<absl::Status()> action);
  CLI::App& RemoteCommand(CLI::App& parent, const std::string& name,
                          const std::string& help,
                          std::function<absl::Status()> action);
  CLI::App& root() { return app_; }

  // Each makes it wrong usage to give none of the options. The first also makes
  // it wrong to give two.
  void RequireOneOf(const CLI::App& command,
                    const std::vector<CLI::Option*>& options);
  void RequireAnyOf(const CLI::App& command,
                    const std::vector<CLI::Option*>& options);

  // Makes a value for options to fill, which lasts as long as this does.
  template <typename T>
  T& Keep() {
    const auto value = std::make_shared<T>();
    kept_.push_back(value);
    return *value;
  }

  // For actions.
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

// Prints a result, or each of a list.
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

// An option that takes numbers joined by commas, as many as `shape` has names
// for. `shape` is such as "X,Y,Z".
CLI::Option* AddNumbers(CLI::App& command, const std::string& name,
                        const std::string& shape, const std::string& help,
                        std::function<void(const std::vector<double>&)> store);
CLI::Option* AddPoint(CLI::App& command, const std::string& name, Vec3& point,
                      const std::string& help);
CLI::Option* AddBox(CLI::App& command, const std::string& name,
                    std::optional<Aabb>& box, const std::string& help);

// Like CLI::Range, but refuses NaN too.
CLI::Validator Between(double least, double most);

}  // namespace airlane
