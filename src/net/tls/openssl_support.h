// OpenSSL helpers for the files that implement tls.h.
#pragma once

#include <memory>
#include <string>

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

namespace heliostat {

template <auto kFree>
struct FreeWith {
  void operator()(auto* pointer) const { kFree(pointer); }
};
template <typename T, auto kFree>
using Owned = std::unique_ptr<T, FreeWith<kFree>>;
using Bio = Owned<BIO, BIO_free>;
using Certificate = Owned<X509, X509_free>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;

// Skips the machine's openssl.cnf, which is written for the system's OpenSSL and not for ours.
inline void StartOpenSsl() { OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr); }

inline std::string TakePending(BIO* buffer) {
  std::string bytes(BIO_ctrl_pending(buffer), '\0');
  if (!bytes.empty()) BIO_read(buffer, bytes.data(), static_cast<int>(bytes.size()));
  return bytes;
}

inline std::string LastReason() {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return reason == nullptr ? "the connection closed" : reason;
}

// `text` must outlive the result.
inline Bio ReaderOf(const std::string& text) {
  return Bio(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

// Returns null for a key that has a password.
inline Key ReadKey(const std::string& pem) {
  const auto no_password = [](char*, int, int, void*) { return 0; };
  return Key(PEM_read_bio_PrivateKey(ReaderOf(pem).get(), nullptr, no_password, nullptr));
}

}  // namespace heliostat
