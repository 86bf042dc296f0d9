#include "client/cli/command_line.h"

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "engine/base/invariant.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

// Formats a usage error. An unexpected argument is reported in preference to
// any other error, since it is the likely cause.
std::string UsageError(const CLI::App* app, const CLI::Error& error) {
  std::string command = "airlane";
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    absl::StrAppend(&command, " ", app->get_name());
  }
  const std::vector<std::string> unknown = app->remaining();
  return absl::StrCat(
      "airlane: ",
      unknown.empty() ? error.what()
                      : absl::StrCat("unexpected argument ", unknown.front()),
      "\nSee `", command, " --help`.\n");
}

}  // namespace

CommandLine::CommandLine()
    : app_("Bakes levels, and talks to an Airlane server.", "airlane") {
  app_.set_version_flag("--version", AIRLANE_VERSION);
  app_.require_subcommand(1);
  app_.failure_message(UsageError);
}

CLI::App& CommandLine::Group(const std::string& name, const std::string& help) {
  return *app_.add_subcommand(name, help)->require_subcommand(1);
}

CLI::App& CommandLine::Command(CLI::App& parent, const std::string& name,
                               const std::string& help,
                               std::function<absl::Status()> action) {
  CLI::App& command = *parent.add_subcommand(name, help);
  command.add_flag("--json", json_, "Print JSON, one object a line");
  command.preparse_callback(
      [this, run = std::move(action)](size_t /*arguments*/) { chosen_ = run; });
  return command;
}

CLI::App& CommandLine::RemoteCommand(CLI::App& parent, const std::string& name,
                                     const std::string& help,
                                     std::function<absl::Status()> action) {
  CLI::App& command =
      Command(parent, name, help, [this, run = std::move(action)] {
        AIRLANE_ASSIGN_OR_RETURN(client_options_, server_.ReadOptions());
        return run();
      });
  server_.Declare(command);
  return command;
}

Client& CommandLine::client() {
  if (client_ == nullptr) {
    client_ = std::make_unique<Client>(server_.address(), client_options_);
  }
  return *client_;
}

int CommandLine::Run(int argc, char** argv) {
  try {
    app_.parse(argc, argv);
    for (const auto& check : late_checks_) check();
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? 0 : 2;
  }
  AIRLANE_ASSERT(chosen_ != nullptr);  // Parsing requires a subcommand.
  absl::Status status = chosen_();
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    status.Update(absl::DataLossError("cannot write to standard output"));
  }
  if (status.ok()) return 0;
  std::cerr << "airlane: " << status.message();
  if (client_ != nullptr) {
    std::cerr << " [" << absl::StatusCodeToString(status.code()) << "]";
  }
  std::cerr << '\n';
  return 1;
}

CLI::Option* AddNumbers(CLI::App& command, const std::string& name,
                        const std::string& shape, const std::string& help,
                        std::function<void(const Numbers&)> store) {
  const auto parse = [name, shape,
                      keep = std::move(store)](const std::string& text) {
    Numbers numbers;
    bool valid =
        std::ranges::count(text, ',') == std::ranges::count(shape, ',');
    for (const absl::string_view word : absl::StrSplit(text, ',')) {
      valid = valid && absl::SimpleAtod(word, &numbers.emplace_back());
    }
    if (!valid) {
      throw CLI::ValidationError(
          name, absl::StrCat("expected ", shape, ", but got \"", text, "\""));
    }
    keep(numbers);
  };
  return command.add_option_function<std::string>(name, parse, help)
      ->type_name(shape);
}

CLI::Option* AddPoints(CLI::App& command, const std::string& name,
                       std::vector<Vec3>& points, const std::string& help) {
  const auto add = [&](const Numbers& n) {
    points.emplace_back(n[0], n[1], n[2]);
  };
  return AddNumbers(command, name, "X,Y,Z", help, add)->trigger_on_parse();
}

CLI::Option* AddWords(CLI::App& command, const std::string& name,
                      const std::string& type, std::vector<std::string>& words,
                      const std::string& help) {
  return command.add_option(name, words, help)
      ->type_name(type)
      ->allow_extra_args(false);
}

CLI::Option* AddBox(CLI::App& command, const std::string& name,
                    std::optional<Aabb>& box, const std::string& help) {
  return AddNumbers(command, name, "X,Y,Z,X,Y,Z",
                    help + ": low corner, then high", [&box](const Numbers& n) {
                      box = {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
                    });
}

CLI::Validator Between(double least, double most) {
  return {
      [least, most](const std::string& text) {
        double value = 0;
        if (absl::SimpleAtod(text, &value) && value >= least && value <= most) {
          return std::string();
        }
        return absl::StrFormat(
            "expected a number from %s to %s, but got \"%s\"",
            FormatNumber(least), FormatNumber(most), text);
      },
      ""};
}

void CommandLine::RequireOneOf(const CLI::App& command,
                               const std::vector<CLI::Option*>& options) {
  for (size_t i = 0; i < options.size(); ++i) {
    for (size_t j = 0; j < i; ++j) options[j]->excludes(options[i]);
  }
  RequireAnyOf(command, options);
}

void CommandLine::RequireAnyOf(const CLI::App& command,
                               const std::vector<CLI::Option*>& options) {
  late_checks_.emplace_back([&command, options] {
    std::string names;
    for (const CLI::Option* option : options) {
      if (!command.parsed() || !option->empty()) return;
      absl::StrAppend(&names, names.empty() ? "" : " or ", option->get_name());
    }
    throw CLI::RequiredError(names);
  });
}

}  // namespace airlane
