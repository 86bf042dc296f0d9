// Identifies a server among the replicas that share a Redis.
#pragma once

#include <string>

namespace airlane {

// Redis cannot tell a replica that has crashed from one that is cut off, but
// another replica on the same machine or in the same pod can: each one binds a
// Unix socket with its own name for as long as it runs. Thread-safe.
class ReplicaName {
 public:
  ReplicaName();
  ReplicaName(const ReplicaName&) = delete;
  ReplicaName& operator=(const ReplicaName&) = delete;
  ~ReplicaName();

  const std::string& text() const { return text_; }

  // True only if the process of that name is sure to have ended.
  bool KnowsToBeDead(const std::string& other) const;

 private:
  // The prefix of the names of all replicas whose sockets this one can see.
  std::string machine_;
  std::string text_;
  int socket_;
};

}  // namespace airlane
