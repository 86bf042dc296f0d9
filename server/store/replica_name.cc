#include "server/store/replica_name.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <fstream>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "engine/world/revision.h"

namespace airlane {
namespace {

// Identifies this boot and network namespace. Empty if they cannot be read.
std::string NetworkNamespace() {
  std::string boot;
  struct stat space {};
  if (!(std::ifstream("/proc/sys/kernel/random/boot_id") >> boot) ||
      stat("/proc/self/ns/net", &space) != 0) {
    return "";
  }
  return absl::StrCat(boot, "/", space.st_ino, "/");
}

// Returns a socket in the abstract namespace, or -1 if that name is taken.
int HoldSocket(const std::string& name) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  absl::StrCat("airlane/", name)
      .copy(address.sun_path + 1, sizeof(address.sun_path) - 1);
  const int held = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (held < 0 ||
      bind(held, reinterpret_cast<sockaddr*>(&address), sizeof(address)) == 0) {
    return held;
  }
  close(held);
  return -1;
}

}  // namespace

ReplicaName::ReplicaName()
    : machine_(NetworkNamespace()),
      text_(absl::StrCat(machine_, NewEpoch())),
      socket_(HoldSocket(text_)) {
  // Without a socket, other replicas on this machine would think that this one
  // had died, so the name must not have the machine's prefix.
  if (socket_ < 0) text_.erase(0, machine_.size());
}

ReplicaName::~ReplicaName() {
  if (socket_ >= 0) close(socket_);
}

bool ReplicaName::KnowsToBeDead(const std::string& other) const {
  if (machine_.empty() || !absl::StartsWith(other, machine_)) return false;
  const int held = HoldSocket(other);
  if (held >= 0) close(held);
  return held >= 0;
}

}  // namespace airlane
