#pragma once

#include <atomic>
#include <memory>

namespace airlane {

// Holds a value that is worked out on first use. Any thread may offer one, the
// first offer is kept, and no thread ever waits for another.
template <typename T>
class Published {
 public:
  Published() = default;
  Published(Published&& other) noexcept
      : value_(other.value_.exchange(nullptr)) {}
  ~Published() { delete value_.load(); }

  // Null until a value is offered.
  const T* get() const { return value_.load(std::memory_order_acquire); }

  // Takes `value` unless another came first, and returns the one that is kept.
  const T& Publish(std::unique_ptr<T>& value) const {
    T* first = nullptr;
    return value_.compare_exchange_strong(first, value.get()) ? *value.release()
                                                              : *first;
  }

 private:
  mutable std::atomic<T*> value_ = nullptr;
};

}  // namespace airlane
