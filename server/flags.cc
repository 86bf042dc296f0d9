#include "server/flags.h"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "server/ops/log.h"
#include "server/setting_sources.h"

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
  app.add_option("--workers", options.runtime.workers, "Threads that search")
      ->check(CLI::Range(1, limits::kThreads));
  app.add_option("--max-queue", options.runtime.max_queue,
                 "Searches that may wait for a worker")
      ->check(CLI::Range(1, 100'000'000));
  app.add_option("--max-expansions", options.runtime.max_expansions,
                 "Cells that the searches of one request may expand")
      ->check(CLI::Range(1, 100'000'000));
  app.add_option("--max-worlds", options.runtime.max_worlds,
                 "Worlds that may exist at once")
      ->check(CLI::Range(1, 100'000'000));
  app.add_option(
         "--map-memory", options.runtime.map_memory_mib,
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

void DeclareStorage(CLI::App& app, ServerOptions& options) {
  RedisOptions& store = options.store;
  const auto file = [&](const char* name, std::string& path, const char* help) {
    return app.add_option(name, path, help)->check(IsPath)->type_name("FILE");
  };
  for (CLI::Option* option :
       {file("--data-dir", options.data_dir,
             "Where to keep maps and worlds (default: $XDG_STATE_HOME/airlane, "
             "or ~/.local/state/airlane)")
            ->type_name("DIR"),
        app.add_flag("--in-memory")
            ->description("Keep nothing: maps and worlds end with the process"),
        app.add_option(
               "--store", store.url,
               "A Redis to keep them in instead, and to share with replicas")
            ->type_name("redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DB]"),
        file("--store-ca", store.tls.authority,
             "For rediss://, trust this in place of the system's authorities"),
        file("--store-cert", store.tls.certificate,
             "For a Redis that asks for a certificate"),
        file("--store-key", store.tls.key, "Its private key"),
        app.add_flag(
            "--accept-lossy-store", store.accept_loss,
            "Use a Redis whose settings can lose acknowledged updates"),
        app.add_option("--lease-grace-seconds", store.lease_grace_seconds,
                       "How long a replica that is cut off or has crashed "
                       "keeps its worlds' leases")
            ->check(CLI::Range(0, 365 * 24 * 3600))}) {
    option->group("Storage");
  }
}

// As the XDG Base Directory Specification has it.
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
  app.add_flag("--behind-tls-proxy", options.behind_tls_proxy,
               "Take tokens without TLS, since a proxy or a mesh provides it")
      ->group("Security");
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
  DeclareStorage(app, options);
  DeclareSecurity(app, options);

  Words strays;
  Words words = EnvironmentWords(app, strays);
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
  for (const std::string& variable : strays) {
    Log(Severity::kWarning, variable + " is no setting, and is ignored");
  }
  if (!options.store.url.empty() && !options.data_dir.empty()) {
    Log(Severity::kWarning, "--data-dir is not used, since there is a --store");
  }
  return options;
}

}  // namespace airlane
