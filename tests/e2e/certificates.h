#pragma once

#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "client/sdk/client.h"
#include "engine/format/file.h"
#include "tests/e2e/process.h"

namespace airlane {

// Made by openssl: "authority", which has signed "server" and "client", and
// "stranger". All are for airlane.test and 127.0.0.1.
class TestCertificates {
 public:
  TestCertificates() {
    Issue("authority", "");
    Issue("stranger", "");
    Issue("server", "authority");
    Issue("client", "authority");
  }

  // Replaces any of that name.
  void Issue(const std::string& name, const std::string& issuer) const {
    std::vector<std::string> command = absl::StrSplit(
        "openssl req -x509 -nodes -days 1 -newkey ec -pkeyopt "
        "ec_paramgen_curve:P-256 -addext "
        "subjectAltName=DNS:airlane.test,IP:127.0.0.1",
        ' ');
    command.insert(command.end(), {"-subj", "/CN=" + name, "-out", Crt(name),
                                   "-keyout", Key(name)});
    if (!issuer.empty()) {
      command.insert(command.end(),
                     {"-CA", Crt(issuer), "-CAkey", Key(issuer)});
    }
    const Outcome outcome = Process(command).Wait();
    if (outcome.exit_code != 0) throw std::runtime_error(outcome.err);
  }

  std::string Crt(const std::string& name) const {
    return folder_ / (name + ".crt");
  }
  std::string Key(const std::string& name) const {
    return folder_ / (name + ".key");
  }

  TlsOptions Trusting(const std::string& authority,
                      const std::string& as = "") const {
    return {ReadFile(Crt(authority)).value(), ReadFile(Crt(as)).value_or(""),
            ReadFile(Key(as)).value_or(""), "airlane.test"};
  }

 private:
  const TempDirectory folder_;
};

}  // namespace airlane
