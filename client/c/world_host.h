// Where a C program's world lives, and who deletes it.
#pragma once

#include <condition_variable>
#include <thread>

#include "absl/container/flat_hash_set.h"
#include "client/c/held_map.h"
#include "client/sdk/client.h"

namespace airlane::c_api {

// Deletes what it made when it is destroyed. Thread-safe.
class WorldHost {
 public:
  // Creates a world of the map. With no map, it joins a world on a server.
  static absl::StatusOr<std::unique_ptr<WorldHost>> Open(
      HeldMap* map, const airlane_world_options& options);
  ~WorldHost();

  Client& client() { return *client_; }
  const std::string& name() const { return name_; }

  // Gives the runtime or the server that map, under the name that a part's has.
  absl::Status UploadPart(const HeldMap& map);

 private:
  WorldHost() = default;

  absl::Status CreateOnServer(const HeldMap& map);
  void KeepLease(const std::stop_token& stop);

  std::shared_ptr<Runtime> runtime_;  // If it is embedded.
  std::unique_ptr<Client> client_;
  std::string name_;
  std::string uploaded_map_;  // Its name, if this host put it on the server.
  std::mutex parts_mutex_;
  absl::flat_hash_set<std::string> uploaded_parts_;
  bool owns_world_ = false;
  std::jthread lease_keeper_;
};

}  // namespace airlane::c_api
