#include "tests/e2e/relay.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "tests/e2e/live_server.h"

namespace airlane {
namespace {

constexpr int kOn = 1;
constexpr int kRelayPollMilliseconds = 5;

// Calls bind() or connect() on a new socket. Returns -1 if that fails.
int LoopbackSocket(int (*attach)(int, const sockaddr*, socklen_t),
                   const std::string& port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<uint16_t>(std::stoi(port)));
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  const int made = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (made < 0) return -1;
  setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &kOn, sizeof(kOn));
  setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &kOn, sizeof(kOn));
  if (attach(made, reinterpret_cast<sockaddr*>(&address), sizeof(address)) ==
      0) {
    return made;
  }
  close(made);
  return -1;
}

int Listener(const std::string& port) {
  const int listener = LoopbackSocket(bind, port);
  if (listener < 0 || listen(listener, SOMAXCONN) != 0) {
    throw std::runtime_error("cannot listen on " + port);
  }
  return listener;
}

}  // namespace

Relay::Relay(std::vector<std::string> target_ports)
    : port_(FreePort()),
      listener_(Listener(port_)),
      target_ports_(std::move(target_ports)) {}

Relay::~Relay() {
  thread_.request_stop();
  thread_.join();
  CloseAll();
  close(listener_);
}

void Relay::Set(State state) {
  const std::lock_guard lock(mutex_);
  state_ = state;
  if (state == State::kCut) CloseAll();
}

void Relay::Retarget(std::vector<std::string> target_ports) {
  const std::lock_guard lock(mutex_);
  target_ports_ = std::move(target_ports);
  CloseAll();
}

void Relay::Reset() {
  const std::lock_guard lock(mutex_);
  CloseAll();
}

void Relay::CloseAll() {
  for (const Flow& flow : flows_) close(flow.from);
  flows_.clear();
}

void Relay::Run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::vector<pollfd> watched = {{listener_, POLLIN, 0}};
    std::unique_lock lock(mutex_);
    for (size_t i = 0; i < flows_.size(); ++i) {
      if (!Passes(/*to_target=*/i % 2 == 0)) continue;
      watched.push_back(flows_[i].waiting.empty()
                            ? pollfd{flows_[i].from, POLLIN, 0}
                            : pollfd{flows_[i].to, POLLOUT, 0});
    }
    lock.unlock();
    poll(watched.data(), watched.size(), kRelayPollMilliseconds);
    lock.lock();
    if (watched[0].revents != 0) Accept();
    for (auto pair = flows_.begin(); pair != flows_.end();) {
      if ((!Passes(true) || Pump(pair[0])) &&
          (!Passes(false) || Pump(pair[1]))) {
        pair += 2;
      } else {
        close(pair[0].from);
        close(pair[1].from);
        pair = flows_.erase(pair, pair + 2);
      }
    }
  }
}

void Relay::Accept() {
  const int client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
  if (client < 0) return;
  for (size_t tries = 0; state_ != State::kCut && tries < target_ports_.size();
       ++tries) {
    const int server =
        LoopbackSocket(connect, target_ports_[turn_++ % target_ports_.size()]);
    if (server < 0) continue;
    flows_.push_back({client, server});
    flows_.push_back({server, client});
    return;
  }
  close(client);
}

bool Relay::Pump(Flow& flow) {
  if (flow.waiting.empty()) {
    std::array<char, 64 << 10> bytes;
    const ssize_t size =
        // NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): no wait
        recv(flow.from, bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (size <= 0) return size < 0 && errno == EAGAIN;
    flow.waiting.assign(bytes.data(), static_cast<size_t>(size));
  }
  const ssize_t sent = send(flow.to, flow.waiting.data(), flow.waiting.size(),
                            MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent < 0) return errno == EAGAIN;
  flow.waiting.erase(0, static_cast<size_t>(sent));
  return true;
}

}  // namespace airlane
