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

}  // namespace heliostat
