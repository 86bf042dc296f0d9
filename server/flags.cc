#include "server/flags.h"

#include <toml++/toml.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "engine/base/limits.h"
#include "engine/format/file.h"
#include "server/log.h"

namespace airlane {
namespace {

constexpr const char* kFooter =
    "Each option can also be a key of the config file, or a variable such as\n"
    "AIRLANE_SERVER_DATA_DIR. Options win over variables, and those over the "
    "file.\n\n"
    "Examples:\n"
    "  airlane-server --data-dir /var/lib/airlane\n"
    "  airlane-server --listen 0.0.0.0:50051 --tokens tokens \\\n"
    "      --tls-cert server.pem --tls-key server.key --store "
    "redis://redis:6379";

// An unset shell variable must not switch a safeguard off.
std::string IsPath(const std::string& text) {
  return text.empty() || absl::StrContains(text, "://") ? "expected a path"
                                                        : "";
}

void DeclareFlags(CLI::App& app, ServerOptions& options) {
  app.add_option("--listen", options.listen,
                 "Where to serve gRPC; port 0 takes a free one")
      ->type_name("HOST:PORT");
  app.add_option("--metrics-listen", options.metrics_listen,
                 "Where to serve /metrics")
      ->type_name("HOST:PORT");
  app.add_option("--data-dir", options.data_dir,
                 "Where to keep maps and worlds across restarts")
      ->check(IsPath)
      ->type_name("DIR");
  app.add_option("--store", options.store,
                 "A Redis to keep them in instead, and to share with replicas")
      ->type_name("redis://[[USER]:PASSWORD@]HOST[:PORT][/DB]");
  app.add_option("--workers", options.workers, "Threads that search")
      ->check(CLI::Range(1, limits::kThreads));
  app.add_option("--max-queue", options.max_queue,
                 "Searches that may wait for a worker")
      ->check(CLI::Range(1, 100'000'000));
  app.add_option("--max-worlds", options.max_worlds,
                 "Worlds that may exist at once")
      ->check(CLI::Range(1, 100'000'000));
  app.add_option(
         "--map-memory", options.map_memory_mib,
         "What loaded maps may take; idle ones are unloaded to keep within it")
      ->type_name("MIB")
      ->check(CLI::Range(1, 100'000'000));
  app.add_option("--max-streams", options.max_streams,
                 "Tick streams that may be open at once")
      ->check(CLI::Range(1, 100'000'000));
  app.add_option("--max-rate", options.max_rate,
                 "Calls and ticks a second, for each token")
      ->check(CLI::Range(1, 100'000'000));
  app.add_option("--unready-seconds", options.unready_seconds,
                 "How long to serve on at shutdown, with failing health checks")
      ->check(CLI::Range(0, 3600));
  app.add_option("--drain-seconds", options.drain_seconds,
                 "How long running calls get at shutdown")
      ->check(CLI::Range(0, 3600));
}

void DeclareSecurity(CLI::App& app, ServerOptions& options) {
  const auto file = [&](const char* name, std::string& path, const char* help) {
    app.add_option(name, path, help)
        ->check(IsPath)
        ->type_name("FILE")
        ->group("Security");
  };
  file("--tls-cert", options.tls.certificate, "The server's certificate chain");
  file("--tls-key", options.tls.key, "Its private key");
  file("--tls-client-ca", options.tls.client_authority,
       "Take only clients whose certificate this has signed");
  file("--tokens", options.tokens_file,
       "Take only calls with one of these bearer tokens");
  app.add_flag("--allow-unauthenticated", options.allow_unauthenticated,
               "Listen beyond loopback with neither of those")
      ->group("Security");
}

using Words = std::vector<std::string>;

bool IsSetting(const CLI::App& app, const std::string& name) {
  return name != "help" && name != "version" &&
         app.get_option_no_throw("--" + name) != nullptr;
}

// Gives the variables that it does not know to `strays`.
Words EnvironmentWords(const CLI::App& app, Words& strays) {
  Words words;
  for (char** each = environ; *each != nullptr; ++each) {
    const auto [variable, value] = std::pair<std::string, std::string>(
        absl::StrSplit(*each, absl::MaxSplits('=', 1)));
    absl::string_view rest = variable;
    if (!absl::ConsumePrefix(&rest, "AIRLANE_SERVER_") || value.empty()) {
      continue;
    }
    const std::string name =
        absl::AsciiStrToLower(absl::StrReplaceAll(rest, {{"_", "-"}}));
    if (IsSetting(app, name)) {
      words.push_back(absl::StrCat("--", name, "=", value));
    } else {
      strays.push_back(variable);
    }
  }
  return words;
}

// CLI11's own reader takes much that is not TOML, and lets a file win over the
// environment.
Words FileWords(const CLI::App& app, const std::string& path) {
  const auto fail = [&](const toml::source_region& where,
                        absl::string_view why) {
    throw CLI::FileError(absl::StrCat(path, ":", where.begin.line, ": ", why));
  };
  const absl::StatusOr<std::string> text = ReadFile(path);
  if (!text.ok()) throw CLI::FileError(std::string(text.status().message()));
  toml::table table;
  try {
    table = toml::parse(*text);
  } catch (const toml::parse_error& error) {
    fail(error.source(), std::string(error.description()));
  }
  Words words;
  for (const auto& [key, node] : table) {
    const std::string name(key.str());
    if (name == "config" || !IsSetting(app, name)) {
      fail(node.source(), "there is no setting " + name);
    }
    const std::string value =
        node.is_boolean()   ? (node.ref<bool>() ? "true" : "false")
        : node.is_integer() ? std::to_string(node.ref<int64_t>())
                            : node.value_or(std::string());
    if (value.empty()) {
      fail(node.source(),
           name + " must be some text, a whole number, true or false");
    }
    words.push_back(absl::StrCat("--", name, "=", value));
  }
  return words;
}

// Of two words for one setting, the later wins.
void Parse(CLI::App& app, Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  std::reverse(first.begin(), first.end());
  app.parse(first);
}

// A mistyped --store would otherwise show its password.
std::string WithoutPasswords(const std::string& text) {
  const size_t from = text.find("://");
  const size_t to = text.rfind('@');
  if (from != std::string::npos && to != std::string::npos && from < to) {
    return absl::StrCat(text.substr(0, from), "://...", text.substr(to));
  }
  return text;
}

}  // namespace

std::variant<ServerOptions, int> ReadFlags(int argc, char** argv) {
  ServerOptions options;
  std::string config;
  std::string log_format = "text";
  CLI::App app("Serves flight paths over gRPC.", "airlane-server");
  app.footer(kFooter);
  app.set_version_flag("--version", AIRLANE_VERSION);
  app.option_defaults()->always_capture_default()->take_last();
  app.add_option("--config", config, "A TOML file of settings")
      ->check(IsPath)
      ->type_name("FILE");
  DeclareFlags(app, options);
  app.add_option("--log-format", log_format)
      ->check(CLI::IsMember({"text", "json"}));
  DeclareSecurity(app, options);

  Words strays;
  Words words = EnvironmentWords(app, strays);
  words.insert(words.end(), argv + 1, argv + argc);
  try {
    Parse(app, {}, words);
    if (!config.empty()) Parse(app, FileWords(app, config), words);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    std::cerr << "airlane-server: " << WithoutPasswords(error.what())
              << "\nSee `airlane-server --help`.\n";
    return 2;
  }
  if (log_format == "json") LogAsJson();
  for (const std::string& variable : strays) {
    LogWarning(variable + " is no setting, and is ignored");
  }
  return options;
}

}  // namespace airlane
