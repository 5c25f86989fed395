#pragma once

#include <memory>
#include <string>

#include "net/stream.h"

struct ssl_ctx_st;

namespace heliostat {

struct TlsOptions {
  bool operator==(const TlsOptions&) const = default;

  std::string authorities;  // CAs in PEM. With neither this nor a folder, the system's are used.
  Path authority_folder;
  std::string certificate;  // The client certificate in PEM, with its `key`.
  std::string key;
  std::string server_name;  // The name to verify, if it differs from the dialled host.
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

// A certificate and its private key, both in PEM.
struct TlsIdentity {
  std::string certificate;
  std::string key;
};

// These functions create a key, and a certificate that is valid for ten years.
Result<TlsIdentity> MakeSelfSignedIdentity(const std::string& ip_address);
Result<TlsIdentity> MakeSelfSignedIdentityForName(const std::string& host_name);
Result<TlsIdentity> MakeAuthority();
Result<TlsIdentity> MakeClientIdentity(const TlsIdentity& authority);

// The server's side of TLS. It asks clients for no certificate.
class TlsServer {
 public:
  static Result<TlsServer> Create(const TlsIdentity& identity);

  // Performs the handshake, with no timeout.
  Async<StreamPtr> Secure(StreamPtr transport) const;

 private:
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace heliostat
