#include "engine/base/fiber.h"

#include <boost/assert.hpp>  // Boost's stack for Windows lacks this include.
#include <boost/context/detail/fcontext.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <utility>

#include "absl/base/config.h"
#include "engine/base/invariant.h"

#if defined(ABSL_HAVE_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#elif defined(ABSL_HAVE_THREAD_SANITIZER)
#include <sanitizer/tsan_interface.h>
#endif

namespace airlane {

// Boost's own fiber class hides its jumps, which the sanitizers must be told
// of.
namespace context = boost::context::detail;

struct Fiber::Stacks {
  // A stack, and where to go on in it.
  struct Side {
    context::fcontext_t resume_at = nullptr;
    const void* bottom = nullptr;
    size_t size = 0;
    void* sanitizer_state = nullptr;
  };

  // Leaves `from` for `to`, and returns when the other side comes back.
  static void Switch(Side& from, Side& to, Fiber* fiber) {
#if defined(ABSL_HAVE_ADDRESS_SANITIZER)
    __sanitizer_start_switch_fiber(&from.sanitizer_state, to.bottom, to.size);
#elif defined(ABSL_HAVE_THREAD_SANITIZER)
    from.sanitizer_state = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(to.sanitizer_state, 0);
#endif
    Arrive(from, to, context::jump_fcontext(to.resume_at, fiber));
  }

  static void Arrive([[maybe_unused]] Side& here, Side& left,
                     context::transfer_t transfer) {
    left.resume_at = transfer.fctx;
#if defined(ABSL_HAVE_ADDRESS_SANITIZER)
    __sanitizer_finish_switch_fiber(here.sanitizer_state, &left.bottom,
                                    &left.size);
#endif
  }

  // Between tasks nothing on this stack needs destroying, so it never returns.
  static void RunTasks(context::transfer_t transfer) {
    Fiber& fiber = *static_cast<Fiber*>(transfer.data);
    Arrive(fiber.stacks_->task, fiber.stacks_->caller, transfer);
    while (true) {
      fiber.task_();
      fiber.task_ = nullptr;
      fiber.Pause();
    }
  }

  // As large as a thread's stack. Only the pages in use take memory.
  boost::context::protected_fixedsize_stack allocator{size_t{8} << 20};
  boost::context::stack_context memory = allocator.allocate();
  Side task{context::make_fcontext(memory.sp, memory.size, RunTasks),
            static_cast<char*>(memory.sp) - memory.size, memory.size};
  Side caller;
};

Fiber::Fiber() : stacks_(std::make_unique<Stacks>()) {
#if defined(ABSL_HAVE_THREAD_SANITIZER)
  stacks_->task.sanitizer_state = __tsan_create_fiber(0);
#endif
}

Fiber::~Fiber() {
  AIRLANE_ASSERT(!busy());
#if defined(ABSL_HAVE_ADDRESS_SANITIZER)
  __asan_unpoison_memory_region(stacks_->task.bottom, stacks_->task.size);
#elif defined(ABSL_HAVE_THREAD_SANITIZER)
  __tsan_destroy_fiber(stacks_->task.sanitizer_state);
#endif
  stacks_->allocator.deallocate(stacks_->memory);
}

void Fiber::Start(std::function<void()> task) {
  AIRLANE_ASSERT(!busy());
  task_ = std::move(task);
}

bool Fiber::Continue(Instant pause_at) {
  AIRLANE_ASSERT(busy() && !running_);
  pause_at_ = pause_at;
  running_ = true;
  Stacks::Switch(stacks_->caller, stacks_->task, this);
  running_ = false;
  return !busy();
}

void Fiber::Pause() { Stacks::Switch(stacks_->task, stacks_->caller, this); }

}  // namespace airlane
