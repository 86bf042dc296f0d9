#include "server/flags.h"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "engine/base/limits.h"
#include "server/log.h"

namespace airlane {
namespace {

constexpr const char* kFooter =
    "Each option can also be a key of the config file, or a variable such as\n"
    "AIRLANE_SERVER_DATA_DIR. Options win over variables, and those over the "
    "file.";

void DeclareFlags(CLI::App& app, ServerOptions& options) {
  app.add_option("--listen", options.listen,
                 "Where to serve gRPC; port 0 takes a free one")
      ->type_name("HOST:PORT");
  app.add_option("--metrics-listen", options.metrics_listen,
                 "Where to serve /metrics")
      ->type_name("HOST:PORT");
  app.add_option("--data-dir", options.data_dir,
                 "Where to keep maps and worlds across restarts")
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
    app.add_option(name, path, help)->type_name("FILE")->group("Security");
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

// As words of a command line, the last first. CLI11's own way would let the
// file win over them.
void AddEnvironment(const CLI::App& app, std::vector<std::string>& words) {
  for (const CLI::Option* option : app.get_options()) {
    const std::string& name = option->get_lnames().front();
    const std::string variable =
        "AIRLANE_SERVER_" +
        absl::AsciiStrToUpper(absl::StrReplaceAll(name, {{"-", "_"}}));
    const char* value = std::getenv(variable.c_str());
    if (value != nullptr && *value != '\0' && name != "help" &&
        name != "version") {
      words.push_back(absl::StrCat("--", name, "=", value));
    }
  }
}

}  // namespace

std::variant<ServerOptions, int> ReadFlags(int argc, char** argv) {
  ServerOptions options;
  std::string log_format = "text";
  CLI::App app("Serves flight paths over gRPC.", "airlane-server");
  app.footer(kFooter);
  app.set_version_flag("--version", AIRLANE_VERSION);
  app.option_defaults()->always_capture_default()->take_last();
  const CLI::Option* config =
      app.set_config("--config", "", "A TOML file of settings")
          ->type_name("FILE");
  app.allow_config_extras(CLI::config_extras_mode::error);
  DeclareFlags(app, options);
  app.add_option("--log-format", log_format)
      ->check(CLI::IsMember({"text", "json"}));
  DeclareSecurity(app, options);

  std::vector<std::string> words(std::make_reverse_iterator(argv + argc),
                                 std::make_reverse_iterator(argv + 1));
  AddEnvironment(app, words);
  try {
    app.parse(words);
  } catch (const CLI::ConfigError& error) {
    std::cerr << config->as<std::string>() << ": "
              << absl::StrReplaceAll(
                     error.what(),
                     {{"INI was not able to parse", "there is no setting"}})
              << '\n';
    return 2;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (log_format == "json") LogAsJson();
  return options;
}

}  // namespace airlane
