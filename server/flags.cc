#include "server/flags.h"

#include <toml++/toml.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "engine/base/limits.h"
#include "engine/format/file.h"
#include "server/ops/log.h"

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
    "rediss://redis:6379";

// Rejects URLs and empty paths. An unset shell variable gives an empty path,
// which must not silently switch off TLS or tokens.
std::string IsPath(const std::string& text) {
  return text.empty() || absl::StrContains(text, "://") ? "expected a path"
                                                        : "";
}

CLI::Option* AddPath(CLI::App& app, const char* name, std::string& path,
                     const char* help) {
  return app.add_option(name, path, help)->check(IsPath)->type_name("FILE");
}

void DeclareFlags(CLI::App& app, ServerOptions& options) {
  app.add_option("--listen", options.listen,
                 "Where to serve gRPC; port 0 takes a free one")
      ->type_name("HOST:PORT");
  app.add_option("--metrics-listen", options.metrics_listen,
                 "Where to serve /metrics")
      ->type_name("HOST:PORT");
  RuntimeOptions& runtime = options.runtime;
  app.add_option("--workers", runtime.workers, "Threads that search")
      ->check(CLI::Range(1, limits::kThreads));
  const auto limit = [&](const char* name, auto& value, const char* help) {
    return app.add_option(name, value, help)->check(CLI::Range(1, 100'000'000));
  };
  limit("--max-queue", runtime.max_queue,
        "Searches that may wait for a worker");
  limit("--max-expansions", runtime.max_expansions,
        "Cells that the searches of one request may expand");
  limit("--max-worlds", runtime.max_worlds, "Worlds that may exist at once");
  limit("--map-memory", runtime.map_memory_mib,
        "What loaded maps may take; idle ones are unloaded to keep within it")
      ->type_name("MIB");
  limit("--max-streams", options.max_streams,
        "Tick streams that may be open at once");
  limit("--max-rate", options.max_rate,
        "Calls and ticks a second, for each token");
  app.add_option("--unready-seconds", options.unready_seconds,
                 "How long to serve on at shutdown, with failing health checks")
      ->check(CLI::Range(0, 3600));
  app.add_option("--drain-seconds", options.drain_seconds,
                 "How long running calls get at shutdown")
      ->check(CLI::Range(0, 3600));
}

void DeclareStorage(CLI::App& app, ServerOptions& options) {
  RedisOptions& store = options.store;
  app.option_defaults()->group("Storage");
  AddPath(app, "--data-dir", options.data_dir,
          "Where to keep maps and worlds (default: $XDG_STATE_HOME/airlane, "
          "or ~/.local/state/airlane)")
      ->type_name("DIR");
  app.add_flag("--in-memory")
      ->description("Keep nothing: maps and worlds end with the process");
  app.add_option("--store", store.url,
                 "A Redis to keep them in instead, and to share with replicas")
      ->type_name("redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DB]");
  AddPath(app, "--store-ca", store.tls.authority,
          "For rediss://, trust this in place of the system's authorities");
  AddPath(app, "--store-cert", store.tls.certificate,
          "For a Redis that asks for a certificate");
  AddPath(app, "--store-key", store.tls.key, "Its private key");
  app.add_flag("--accept-lossy-store", store.accept_loss,
               "Use a Redis whose settings can lose acknowledged updates");
  app.add_option("--lease-grace-seconds", store.lease_grace_seconds,
                 "How long a replica that is cut off or has crashed "
                 "keeps its worlds' leases")
      ->check(CLI::Range(0, 365 * 24 * 3600));
}

// Follows the XDG Base Directory Specification.
std::string DefaultDataDirectory() {
  for (const auto& [variable, folder] : {std::pair("XDG_STATE_HOME", "airlane"),
                                         {"HOME", ".local/state/airlane"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value == '/') {
      return std::filesystem::path(value) / folder;
    }
  }
  throw CLI::RequiredError(
      "there is no HOME to keep worlds in; give --data-dir, --store or "
      "--in-memory",
      CLI::ExitCodes::RequiredError);
}

// --in-memory and the two stores count as one setting, so the last one wins.
void ChooseStorage(const CLI::App& app, ServerOptions& options) {
  bool is_in_memory = false;
  for (const CLI::Option* option : app.parse_order()) {
    if (option->check_lname("in-memory")) is_in_memory = option->as<bool>();
    if (option->check_lname("data-dir") || option->check_lname("store")) {
      is_in_memory = false;
    }
  }
  if (is_in_memory) {
    options.data_dir = options.store.url = "";
  } else if (options.data_dir.empty() && options.store.url.empty()) {
    options.data_dir = DefaultDataDirectory();
  }
}

void DeclareSecurity(CLI::App& app, ServerOptions& options) {
  app.option_defaults()->group("Security");
  AddPath(app, "--tls-cert", options.tls.certificate,
          "The server's certificate chain");
  AddPath(app, "--tls-key", options.tls.key, "Its private key");
  AddPath(app, "--tls-client-ca", options.tls.client_authority,
          "Take only clients whose certificate this has signed");
  AddPath(app, "--tokens", options.tokens_file,
          "Take only calls with one of these bearer tokens");
  app.add_flag("--allow-unauthenticated", options.allow_unauthenticated,
               "Listen beyond loopback with neither of those");
  app.add_flag("--behind-tls-proxy", options.behind_tls_proxy,
               "Take tokens without TLS, since a proxy or a mesh provides it");
}

using Words = std::vector<std::string>;

bool IsSetting(const CLI::App& app, const std::string& name) {
  return name != "help" && name != "version" &&
         app.get_option_no_throw("--" + name) != nullptr;
}

// Returns the AIRLANE_SERVER_* variables as command-line arguments, and adds
// the names of unknown ones to `unknown`. CLI11's own readers are not used here
// or below: they accept much that is not TOML, and let a file override a
// variable.
Words EnvironmentWords(const CLI::App& app, Words& unknown) {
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
      unknown.push_back(variable);
    }
  }
  return words;
}

// Returns the settings of a TOML file as command-line arguments. Throws
// CLI::FileError.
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

// If a setting is given twice, the later value wins.
void Parse(CLI::App& app, Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  std::reverse(first.begin(), first.end());
  app.parse(first);
}

// Hides the login of a URL. The error for a mistyped --store would otherwise
// show its password.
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
  AddPath(app, "--config", config, "A TOML file of settings");
  DeclareFlags(app, options);
  app.add_option("--log-format", log_format)
      ->check(CLI::IsMember({"text", "json"}));
  DeclareStorage(app, options);
  DeclareSecurity(app, options);

  Words unknown;
  Words words = EnvironmentWords(app, unknown);
  words.insert(words.end(), argv + 1, argv + argc);
  try {
    Parse(app, {}, words);
    if (!config.empty()) Parse(app, FileWords(app, config), words);
    ChooseStorage(app, options);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    std::cerr << "airlane-server: " << WithoutPasswords(error.what())
              << "\nSee `airlane-server --help`.\n";
    return 2;
  }
  if (log_format == "json") LogAsJson();
  for (const std::string& variable : unknown) {
    Log(Severity::kWarning, variable + " is no setting, and is ignored");
  }
  if (!options.store.url.empty() && !options.data_dir.empty()) {
    Log(Severity::kWarning, "--data-dir is not used, since there is a --store");
  }
  return options;
}

}  // namespace airlane
