// Private to the SDK.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "client/sdk/connection.h"
#include "client/sdk/tick_ledger.h"

namespace airlane {

// Keeps a gRPC stream open for one world's ledger, and opens another whenever
// it breaks. Thread-safe.
class TickStream : public std::enable_shared_from_this<TickStream> {
 public:
  // `ring` is called when there may be new events. The connection must last
  // until Close().
  TickStream(Connection& connection, const std::string& world,
             std::function<void()> ring);

  void Start();
  void Close();

  uint64_t Flush(TickWork work);
  std::vector<GameEvent> Poll();
  bool settled() const;

 private:
  struct Call;
  using CallPtr = std::shared_ptr<Call>;
  using Handler = void (TickStream::*)(bool ok);

  // A tag that calls `handler` under the lock, if the call is still the present
  // one. It keeps this and the call alive until then.
  void* Then(Handler handler);

  // These need the lock.
  void Dial(bool ok);
  void Started(bool ok);
  void Received(bool ok);
  void Written(bool ok);
  void Finished(bool ok);
  void WriteNext();

  Connection& connection_;
  const std::string world_;
  const std::function<void()> ring_;

  mutable std::mutex mutex_;
  TickLedger ledger_;
  CallPtr call_;  // Null once closed.
  std::chrono::milliseconds backoff_{0};
};

}  // namespace airlane
