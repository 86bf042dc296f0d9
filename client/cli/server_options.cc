#include "client/cli/server_options.h"

#include <cstdlib>

#include "absl/strings/ascii.h"
#include "client/cli/command_line.h"
#include "engine/format/file.h"

namespace airlane {
namespace {

// Reads an environment variable. CLI11's own support is not used, because it
// reads the variable again for every subcommand, which overrides the option.
std::string Variable(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

absl::Status ReplaceWithContents(const char* flag, std::string& path) {
  if (path.empty()) return absl::OkStatus();
  AIRLANE_ASSIGN_OR_RETURN(const std::string text,
                           InContext(flag, ReadFile(path)));
  if (absl::StripAsciiWhitespace(text).empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat(flag, ": ", path, " is empty"));
  }
  path = text;
  return absl::OkStatus();
}

}  // namespace

ServerChoice::ServerChoice()
    : address_(Variable("AIRLANE_SERVER", kDefaultServer)),
      token_file_(Variable("AIRLANE_TOKEN_FILE")),
      tls_(Variable("AIRLANE_TLS") == "1"),
      behind_tls_proxy_(Variable("AIRLANE_BEHIND_TLS_PROXY") == "1"),
      tls_files_{Variable("AIRLANE_TLS_CA"), Variable("AIRLANE_TLS_CERT"),
                 Variable("AIRLANE_TLS_KEY"), Variable("AIRLANE_TLS_NAME")} {}

void ServerChoice::Declare(CLI::App& command) {
  command
      .add_option("--server", address_,
                  "The server to call; AIRLANE_SERVER sets the default")
      ->type_name("HOST:PORT")
      ->check([](const std::string& address) {
        if (address.starts_with("embedded:")) {
          return std::string("to do without a server, give --map");
        }
        return std::string(CheckServerAddress(address).message());
      })
      ->capture_default_str();
  AddInRange(command, "--timeout", timeout_seconds_, 0.001, 86'400,
             "How long to wait for each call")
      ->type_name("SECONDS")
      ->capture_default_str();

  const auto section = HelpSection(command, "Security");
  const auto file = [&](const char* name, std::string& path, const char* help) {
    command.add_option(name, path, help)->type_name("FILE");
  };
  file("--token-file", token_file_,
       "Holds a bearer token; or set AIRLANE_TOKEN to the token itself");
  command.add_flag_callback(
      "--tls", [this] { tls_ = true; }, "Use TLS, which the next four imply");
  file("--tls-ca", tls_files_.authority,
       "Trust this in place of the system's authorities");
  file("--tls-cert", tls_files_.certificate, "The client's certificate");
  file("--tls-key", tls_files_.key, "Its private key");
  command.add_option("--tls-name", tls_files_.server_name,
                     "The name on the server's certificate");
  command.add_flag_callback(
      "--behind-tls-proxy", [this] { behind_tls_proxy_ = true; },
      "Send the token without TLS, since a proxy or a mesh provides it");
}

absl::StatusOr<ClientOptions> ServerChoice::ReadOptions() const {
  ClientOptions options{.timeout = std::chrono::ceil<std::chrono::milliseconds>(
                            std::chrono::duration<double>(timeout_seconds_))};
  options.upload_timeout = std::max(options.upload_timeout, options.timeout);
  options.behind_tls_proxy = behind_tls_proxy_;

  std::string token = token_file_;
  AIRLANE_RETURN_IF_ERROR(ReplaceWithContents("--token-file", token));
  options.token = std::string(absl::StripAsciiWhitespace(
      token.empty() ? Variable("AIRLANE_TOKEN") : token));

  TlsOptions tls = tls_files_;
  AIRLANE_RETURN_IF_ERROR(ReplaceWithContents("--tls-ca", tls.authority));
  AIRLANE_RETURN_IF_ERROR(ReplaceWithContents("--tls-cert", tls.certificate));
  AIRLANE_RETURN_IF_ERROR(ReplaceWithContents("--tls-key", tls.key));
  if (tls_ ||
      !(tls.authority + tls.certificate + tls.key + tls.server_name).empty()) {
    options.tls = std::move(tls);
  }
  return options;
}

}  // namespace airlane
