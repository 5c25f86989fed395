#pragma once

#include <optional>
#include <string>

#include "daemons/operator/options.h"
#include "net/http/server.h"
#include "store/object_store.h"

namespace heliostat {

// Serves the admission webhook for as long as it exists. Every replica does so, leader or not. The
// constructor's arguments must outlive this object.
class Webhook {
 public:
  Webhook(IoLoop& loop, ObjectStore& store, const OperatorOptions& options, Fd listener);

 private:
  Task<> KeepCertificate();
  Async<> RefreshCertificate();
  Async<TlsIdentity> PublishOwnCertificate();
  Async<Object> CreateCertificateSecret(const Object& configuration, const Key& key);
  Task<> Answer(Exchange& exchange) const;

  IoLoop& loop_;
  ObjectStore& store_;
  const OperatorOptions& options_;
  Fd listener_;  // Passes to `server_` once there is a certificate.
  std::optional<HttpServer> server_;
  TaskGroup work_;
};

}  // namespace heliostat
