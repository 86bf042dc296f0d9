#include "tests/e2e/live_server.h"

#include "absl/strings/match.h"
#include "engine/format/airmap.h"
#include "server/process/listen_address.h"
#include "tests/support/folders.h"

namespace airlane {
namespace {

std::vector<std::string> ServerCommand(
    const std::vector<std::string>& flags, const std::string& address,
    const std::vector<std::string>& launcher = {}) {
  std::vector<std::string> command = {kAirlaneServer,     "--in-memory",
                                      "--listen",         address,
                                      "--metrics-listen", "127.0.0.1:0"};
  command.insert(command.begin(), launcher.begin(), launcher.end());
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

}  // namespace

LiveServer::LiveServer(const std::vector<std::string>& flags,
                       const std::string& address, const ClientOptions& options,
                       const std::vector<std::string>& launcher)
    : process_(ServerCommand(flags, address, launcher)),
      client_(address_, options) {}

std::string LiveServer::AwaitLogged(const std::string& key) const {
  if (!Eventually([&] { return HasLogged(key); })) {
    throw std::runtime_error("the server did not start: " +
                             process_.ErrorsSoFar());
  }
  const std::string log = process_.ErrorsSoFar();
  const size_t begin = log.find(key) + key.size();
  return log.substr(begin, log.find(' ', begin) - begin);
}

void LiveServer::Host(const std::string& name, const MapPtr& map) {
  client_
      .CreateWorld(
          name,
          client_.UploadMap(name, EncodeAirmap(*map).value()).value().name)
      .value();
}

std::string LiveServer::Scrape() const {
  return HttpGet(metrics_address_ + "/metrics");
}

bool LiveServer::IsReady() const {
  return Process({"env", "AIRLANE_SERVER_METRICS_LISTEN=" + metrics_address_,
                  SourcePath("deploy/airlane-ready")})
             .Wait()
             .exit_code == 0;
}

bool LiveServer::HasLogged(const std::string& text) const {
  return absl::StrContains(process_.ErrorsSoFar(), text);
}

double LiveServer::Metric(const std::string& series) const {
  const std::string page = Scrape();
  const size_t line = page.find("\n" + series + " ");
  return line == std::string::npos
             ? -1
             : std::stod(page.substr(line + series.size() + 2));
}

Outcome RunServer(const std::vector<std::string>& flags) {
  return Process(ServerCommand(flags, "127.0.0.1:0")).Wait();
}

std::string HttpGet(const std::string& url) {
  return Process({"curl", "--silent", "--fail", "--noproxy", "*", url})
      .Wait()
      .out;
}

// From below the range that the system hands out, so that no other test's
// connection takes it while its program restarts.
std::string FreePort() {
  std::random_device random;
  while (true) {
    std::string port = std::to_string(15'000 + random() % 15'000);
    if (CheckListenAddress("127.0.0.1:" + port).ok()) return port;
  }
}

std::string Tool(const std::string& name) {
  const std::string fetched = BuildPath("tools/" + name);
  return std::filesystem::exists(fetched) ? fetched : name;
}

Outcome RunPromtool(std::vector<std::string> arguments,
                    const std::string& input) {
  arguments.insert(arguments.begin(), Tool("promtool"));
  Outcome outcome = Process(arguments, input).Wait();
  if (outcome.exit_code == 127) {
    outcome.err = "promtool is not installed; `./run test` fetches it";
  }
  return outcome;
}

}  // namespace airlane
