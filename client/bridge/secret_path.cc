#include "client/bridge/secret_path.h"

#include <openssl/crypto.h>
#include <openssl/rand.h>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace airlane {

absl::StatusOr<SecretPath> SecretPath::Random() {
  constexpr int kSecretBytes = 16;
  std::string bytes(kSecretBytes, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()),
                 kSecretBytes) != 1) {
    return absl::InternalError("the system gives no random numbers");
  }
  SecretPath secret;
  secret.folder_ = absl::StrCat("/", absl::BytesToHexString(bytes), "/");
  return secret;
}

std::optional<std::string> SecretPath::Strip(absl::string_view path) const {
  // Its time must not tell how much of a guess was right.
  if (path.size() < folder_.size() ||
      CRYPTO_memcmp(path.data(), folder_.data(), folder_.size()) != 0) {
    return std::nullopt;
  }
  return std::string(path.substr(folder_.size()));
}

}  // namespace airlane
