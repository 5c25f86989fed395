#pragma once

#include <memory>
#include <string>

#include "net/stream.h"

struct ssl_ctx_st;

namespace heliostat {

struct TlsOptions {
  bool operator==(const TlsOptions&) const = default;

  std::string authorities;  // PEM. The system's, if this and the next are empty.
  Path authority_folder;
  std::string certificate;  // PEM, with `key`, to prove who we are.
  std::string key;
  std::string server_name;  // If it is not the host that is dialled.
  bool insecure = false;
};

// The client's side of TLS.
class TlsClient {
 public:
  static Result<TlsClient> Create(const TlsOptions& options);

  // Fails with kDenied if the server's certificate is not good for `host`.
  Async<StreamPtr> Secure(StreamPtr transport, std::string host) const;

 private:
  std::shared_ptr<ssl_ctx_st> context_;
  std::string server_name_;
};

// Both in PEM.
struct TlsIdentity {
  std::string certificate;
  std::string key;
};

// A new key, and a certificate for `ip_address` that is its own authority. Good for ten years.
Result<TlsIdentity> MakeSelfSignedIdentity(const std::string& ip_address);

// The server's side of TLS. It asks clients for no certificate.
class TlsServer {
 public:
  static Result<TlsServer> Create(const TlsIdentity& identity);

  // Waits for as long as the client takes.
  Async<StreamPtr> Secure(StreamPtr transport) const;

 private:
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace heliostat
