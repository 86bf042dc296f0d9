// Serves the viewer's page, and carries its calls to one world.
//
//   auto bridge = Bridge::ToWorld(client, "match-7", {.allow_edits = true});
//   std::cout << (*bridge)->url();
//
// docs/viewer.md says what it refuses.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "client/sdk/client.h"

namespace airlane {

class ViewedWorld;

struct BridgeOptions {
  std::string listen = "127.0.0.1:8750";
  bool allow_edits = false;  // A map's file always takes them, in memory.

  // Beyond loopback, the address has a secret in it, unless this is set.
  bool allow_unauthenticated = false;

  // Gives the page the demo's controls. It takes and returns JSON, on any
  // thread.
  std::function<absl::StatusOr<std::string>(const std::string&)> demo{};
};

// It serves, on threads of its own, for as long as it lives.
class Bridge {
 public:
  using Started = absl::StatusOr<std::unique_ptr<Bridge>>;

  // False if the program was built without Node.js. The two below then fail.
  static bool HasPage();

  // Shows a world in this process, which was made from the map in `file`.
  static Started ToMap(const Runtime& runtime, const std::string& world,
                       const std::string& file, BridgeOptions options);

  // It makes a connection of its own, like the client's.
  static Started ToWorld(const Client& client, const std::string& world,
                         BridgeOptions options);

  ~Bridge();

  const std::string& url() const;

 private:
  struct Parts;

  explicit Bridge(std::unique_ptr<Parts> parts);

  // `setup` is the JSON that tells the page what it is showing.
  static Started Start(ViewedWorld world, std::string setup,
                       BridgeOptions options);

  std::unique_ptr<Parts> parts_;
};

}  // namespace airlane
