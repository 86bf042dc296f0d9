#include "tests/e2e/live_server.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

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

bool ReserveUdpPort(uint16_t port) {
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  const int held = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (held < 0) throw std::runtime_error("cannot open a socket");
  if (bind(held, reinterpret_cast<const sockaddr*>(&address),
           sizeof(address)) == 0) {
    return true;
  }
  close(held);
  return false;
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
// connection takes it while its program restarts. This process holds the UDP
// port of the same number until it ends, so no other call picks that number.
std::string FreePort() {
  std::random_device random;
  while (true) {
    const auto port = static_cast<uint16_t>(15'000 + random() % 15'000);
    if (ReserveUdpPort(port) &&
        CheckListenAddress("127.0.0.1:" + std::to_string(port)).ok()) {
      return std::to_string(port);
    }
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
