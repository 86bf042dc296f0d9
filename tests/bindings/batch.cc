// Times bench.sh's batch through the C++ SDK and through the C API.

#include <airlane.h>

#include <cstring>
#include <iostream>

#include "client/sdk/client.h"
#include "engine/format/file.h"
#include "engine/runtime/runtime.h"

namespace airlane {
namespace {

void Time(const char* name, const std::function<void()>& batch) {
  std::chrono::duration<double, std::milli> least(kInfinity);
  for (int i = 0; i < 15; ++i) {
    const Instant began = Instant::clock::now();
    batch();
    least = std::min<decltype(least)>(least, Instant::clock::now() - began);
  }
  std::cout << name << " " << least.count() << " ms\n";
}

void Check(airlane_error error) {
  if (error != AIRLANE_OK) throw std::runtime_error(airlane_last_error());
}

void TimeBoth() {
  const std::string bytes = ReadFile("trips.bin").value();
  std::vector<airlane_segment> trips(bytes.size() / sizeof(airlane_segment));
  std::memcpy(trips.data(), bytes.data(),
              trips.size() * sizeof(airlane_segment));

  Client client{Runtime()};
  client.UploadMap("town", ReadFile("town.airmap").value()).value();
  client.CreateWorld("town", "town").value();
  std::vector<PathRequest> requests;
  requests.reserve(trips.size());
  for (const auto& [from, to] : trips) {
    requests.push_back({{from.x, from.y, from.z}, {to.x, to.y, to.z}});
  }
  Time("C++", [&] { client.FindPaths("town", requests).value(); });

  airlane_map map{};
  airlane_world world{};
  Check(airlane_load_map("town.airmap", &map));
  Check(airlane_create_world(map, nullptr, &world));
  Time("C", [&] {
    const airlane_paths* paths = nullptr;
    Check(
        airlane_find_paths(world, trips.data(), trips.size(), nullptr, &paths));
    Check(airlane_free_paths(paths));
  });
}

}  // namespace
}  // namespace airlane

int main() try { airlane::TimeBoth(); } catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
