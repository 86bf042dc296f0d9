#include "tests/e2e/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "engine/format/file.h"

namespace airlane {

Process::Process(std::vector<std::string> command, const std::string& input) {
  const std::string streams[] = {files_.Write("in", input),
                                 files_.Write("out", ""),
                                 files_.Write("err", "")};
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  id_ = fork();
  if (id_ < 0) throw std::runtime_error("cannot start " + command[0]);
  if (id_ > 0) return;
  // A test that crashes leaves nothing running.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int stream = 0; stream < 3; ++stream) {
    const int file = open(streams[stream].c_str(), O_RDWR | O_CLOEXEC);
    if (file < 0 || dup2(file, stream) < 0) _exit(127);
  }
  execvp(arguments[0], arguments.data());
  _exit(127);
}

Process::~Process() {
  if (id_ == 0) return;
  Signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::Signal(int signal) const {
  if (id_ != 0) kill(id_, signal);
}

Outcome Process::Wait() {
  int status = 0;
  rusage usage{};
  wait4(std::exchange(id_, 0), &status, 0, &usage);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          ReadFile(files_ / "out").value(), ErrorsSoFar(),
          static_cast<size_t>(usage.ru_maxrss) * 1024};
}

std::string Process::ErrorsSoFar() const {
  return ReadFile(files_ / "err").value();
}

void Process::LimitFileSize(uint64_t bytes) const {
  const rlimit limit{bytes, RLIM_INFINITY};
  if (prlimit(id_, RLIMIT_FSIZE, &limit, nullptr) != 0) {
    throw std::runtime_error("cannot limit a process");
  }
}

double Process::ResidentBytes() const {
  double pages = 0;
  std::ifstream("/proc/" + std::to_string(id_) + "/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace airlane
