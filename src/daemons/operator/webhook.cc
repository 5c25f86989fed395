#include "daemons/operator/webhook.h"

#include "base/json/text.h"
#include "base/log.h"
#include "base/os/files.h"
#include "plan/admission_review.h"
#include "store/secret_data.h"

namespace heliostat {
namespace {

constexpr Kind kConfiguration = Kind::kValidatingWebhookConfiguration;

// KubeRay's manifests mount a certificate from cert-manager here.
Result<TlsIdentity> ReadMountedCertificate() {
  const Path folder = "/tmp/k8s-webhook-server/serving-certs";
  TlsIdentity identity;
  TRY_ASSIGN(identity.certificate, ReadFile(folder / "tls.crt"));
  TRY_ASSIGN(identity.key, ReadFile(folder / "tls.key"));
  return identity;
}

}  // namespace

Webhook::Webhook(IoLoop& loop, ObjectStore& store, const OperatorOptions& options, Fd listener)
    : loop_(loop), store_(store), options_(options), listener_(std::move(listener)) {
  work_.Spawn(KeepCertificate());
}

Task<> Webhook::KeepCertificate() {
  int64_t failures = 0;
  while (true) {
    const Result<> refreshed = co_await RefreshCertificate();
    failures = refreshed ? 0 : failures + 1;
    // An installation may create the operator's rights and the configuration after its pod.
    if (failures == 5)
      LogWarning("the admission webhook has no certificate: {}", refreshed.error().message);
    co_await loop_.Sleep(refreshed ? 1min : Backoff(failures, 250ms, 1min));
  }
}

Async<> Webhook::RefreshCertificate() {
  CO_TRY_ASSIGN(const TlsIdentity identity, options_.webhook_configuration.empty()
                                                ? ReadMountedCertificate()
                                                : co_await PublishOwnCertificate());
  CO_TRY_ASSIGN(TlsServer tls, TlsServer::Create(identity));
  if (server_) {
    server_->UseTls(std::move(tls));
    co_return {};
  }
  // Any pod can connect, so the limits bound our memory. The API server admits what they turn away.
  server_.emplace(
      loop_, std::move(listener_),
      HttpServer::Options{.handle = [this](Exchange& exchange) { return Answer(exchange); },
                          .max_connections = 64,
                          .head_limit = 30s,
                          .max_body_bytes = size_t{2} << 20U,
                          .tls = std::move(tls)});
  co_return {};
}

// The replicas share one certificate, in a Secret that has the configuration's name.
Async<TlsIdentity> Webhook::PublishOwnCertificate() {
  const Key key{options_.settings.operator_namespace, options_.webhook_configuration};
  CO_TRY_ASSIGN(const Object configuration,
                co_await store_.Get(kConfiguration, {.name = key.name}));
  Result<Object> secret = co_await store_.Get(Kind::kSecret, key);
  if (FailedWith(secret, Code::kNotFound))
    secret = co_await CreateCertificateSecret(configuration, key);
  CO_TRY(secret);

  Json patch = JsonObject{{"webhooks", configuration["webhooks"].json()}};
  for (Json& webhook : MakeArray(At(patch, {"webhooks"})))
    At(webhook, {"clientConfig", "caBundle"}) = (*secret)["data"]["ca.crt"].Text();
  if (JsonView(patch)["webhooks"].json() != configuration["webhooks"].json()) {
    At(patch, {"metadata", "resourceVersion"}) = configuration.version();
    CO_TRY(co_await store_.Patch(kConfiguration, configuration.key(), std::move(patch)));
  }
  co_return IdentityIn(*secret);
}

Async<Object> Webhook::CreateCertificateSecret(const Object& configuration, const Key& key) {
  const JsonView service = configuration["webhooks"][0]["clientConfig"]["service"];
  CO_TRY_ASSIGN(const TlsIdentity identity,
                MakeSelfSignedIdentityForName(
                    Format("{}.{}.svc", service["name"].Text(), service["namespace"].Text())));
  Json secret = NewObject(Kind::kSecret, key);
  MakeArray(At(secret, {"metadata", "ownerReferences"}))
      .push_back(JsonObject{{"apiVersion", InfoOf(kConfiguration).api_version},
                            {"kind", NameOf(kConfiguration)},
                            {"name", configuration.name()},
                            {"uid", configuration.uid()}});
  At(secret, {"type"}) = "kubernetes.io/tls";
  At(secret, {"data"}) = TlsSecretData(identity, identity.certificate);
  co_return co_await store_.Create(Kind::kSecret, std::move(secret));
}

Task<> Webhook::Answer(Exchange& exchange) const {
  const Json review = ParseJson(exchange.request().body).value_or(Json());
  if (!JsonView(review)["request"]["uid"].exists())
    return exchange.RespondText(400, "the body must be an AdmissionReview\n");
  return exchange.Respond({200,
                           {{"Content-Type", "application/json"}},
                           WriteJson(AnswerAdmissionReview(review, options_.settings.can))});
}

}  // namespace heliostat
