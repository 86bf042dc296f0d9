// A lock-free holder for a value that is computed on first use.
#pragma once

#include <atomic>
#include <memory>

namespace airlane {

// Any thread may compute the value and publish it. The first value published is
// kept, and no thread ever waits for another.
template <typename T>
class Published {
 public:
  Published() = default;
  Published(Published&& other) noexcept
      : value_(other.value_.exchange(nullptr)) {}
  ~Published() { delete value_.load(); }

  // Null until a value is published.
  const T* get() const { return value_.load(std::memory_order_acquire); }

  // Takes ownership of `value`, unless another was published first. Returns the
  // value that is kept.
  const T& Publish(std::unique_ptr<T>& value) const {
    T* first = nullptr;
    return value_.compare_exchange_strong(first, value.get()) ? *value.release()
                                                              : *first;
  }

 private:
  mutable std::atomic<T*> value_ = nullptr;
};

}  // namespace airlane
