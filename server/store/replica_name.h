#pragma once

#include <string>

namespace airlane {

// This process's name among the replicas. Redis cannot tell a replica that has
// crashed from one that is cut off, but another on the same machine or in the
// same pod can: each holds a Unix socket of its name for as long as it lives.
// Thread-safe.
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
  std::string machine_;  // What the names that share its sockets start with.
  std::string text_;
  int socket_;
};

}  // namespace airlane
