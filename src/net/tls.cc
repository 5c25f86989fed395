#include "net/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

namespace heliostat {
namespace {

template <typename T, auto kFree>
using Owned = std::unique_ptr<T, decltype([](T* pointer) { kFree(pointer); })>;
using Bio = Owned<BIO, BIO_free>;
using Certificate = Owned<X509, X509_free>;

constexpr size_t kRecordBytes = 16384;

std::string LastReason() {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return reason == nullptr ? "the connection closed" : reason;
}

Bio ReaderOf(const std::string& text) {
  return Bio(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

std::vector<Certificate> ReadCertificates(const std::string& pem) {
  std::vector<Certificate> certificates;
  const Bio reader = ReaderOf(pem);
  while (X509* next = PEM_read_bio_X509(reader.get(), nullptr, nullptr, nullptr))
    certificates.emplace_back(next);
  ERR_clear_error();
  return certificates;
}

Result<> Trust(SSL_CTX* context, const TlsOptions& options) {
  if (!options.authority_folder.empty()) {
    SSL_CTX_load_verify_dir(context, options.authority_folder.c_str());
  } else if (options.authorities.empty()) {
    SSL_CTX_set_default_verify_paths(context);
    // A static program knows only the place where Debian keeps them.
    for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt",
                               "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"}) {
      if (Exists(bundle) && SSL_CTX_load_verify_file(context, bundle) == 1) break;
    }
  } else {
    const std::vector<Certificate> authorities = ReadCertificates(options.authorities);
    if (authorities.empty())
      return Fail(Code::kInvalid, "the certificate authority is not in PEM form");
    for (const Certificate& one : authorities)
      X509_STORE_add_cert(SSL_CTX_get_cert_store(context), one.get());
  }
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  return {};
}

Result<> Identify(SSL_CTX* context, const TlsOptions& options) {
  const std::vector<Certificate> chain = ReadCertificates(options.certificate);
  const auto no_password = [](char*, int, int, void*) { return 0; };
  const Owned<EVP_PKEY, EVP_PKEY_free> key(
      PEM_read_bio_PrivateKey(ReaderOf(options.key).get(), nullptr, no_password, nullptr));
  if (chain.empty() || !key)
    return Fail(Code::kInvalid, "the client certificate or its key is not in PEM form");
  if (SSL_CTX_use_certificate(context, chain.front().get()) != 1 ||
      SSL_CTX_use_PrivateKey(context, key.get()) != 1) {
    return Fail(Code::kInvalid, "cannot use the client certificate: {}", LastReason());
  }
  for (const Certificate& link : std::span(chain).subspan(1))
    SSL_CTX_add1_chain_cert(context, link.get());
  return {};
}

// OpenSSL works on two buffers in memory, which this fills from and drains into any other stream.
class TlsStream : public Stream {
 public:
  TlsStream(SSL_CTX* context, StreamPtr transport)
      : transport_(std::move(transport)), ssl_(SSL_new(context)) {
    SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  }

  Async<> Handshake(const std::string& name) {
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), name.c_str()) != 1) {
      SSL_set1_host(ssl_.get(), name.c_str());
      SSL_set_tlsext_host_name(ssl_.get(), name.c_str());
    }
    while (true) {
      ERR_clear_error();
      const int outcome = SSL_get_error(ssl_.get(), SSL_connect(ssl_.get()));
      if (outcome != SSL_ERROR_NONE && outcome != SSL_ERROR_WANT_READ)
        co_return HandshakeFailure(name);
      CO_TRY(co_await Drain());
      if (outcome == SSL_ERROR_NONE) co_return {};
      CO_TRY_ASSIGN(const bool is_open, co_await Fill());
      if (!is_open) co_return HandshakeFailure(name);
    }
  }

  Async<std::string> Read() override {
    while (true) {
      std::string bytes(kRecordBytes, '\0');
      ERR_clear_error();
      const int count = SSL_read(ssl_.get(), bytes.data(), static_cast<int>(bytes.size()));
      const int outcome = SSL_get_error(ssl_.get(), count);
      if (outcome == SSL_ERROR_NONE) co_return bytes.substr(0, static_cast<size_t>(count));
      if (outcome == SSL_ERROR_ZERO_RETURN) co_return "";
      if (outcome != SSL_ERROR_WANT_READ)
        co_return Fail(Code::kUnavailable, "TLS: {}", LastReason());
      bytes = std::string();
      CO_TRY_ASSIGN(const bool is_open, co_await Fill());
      if (!is_open) co_return "";
    }
  }

  Async<> Write(std::string_view bytes) override {
    for (; !bytes.empty(); bytes.remove_prefix(std::min(bytes.size(), kRecordBytes))) {
      ERR_clear_error();
      if (SSL_write(ssl_.get(), bytes.data(),
                    static_cast<int>(std::min(bytes.size(), kRecordBytes))) <= 0) {
        co_return Fail(Code::kUnavailable, "TLS: {}", LastReason());
      }
      CO_TRY(co_await Drain());
    }
    co_return {};
  }

  bool IsQuiet() const override {
    return BIO_ctrl_pending(SSL_get_rbio(ssl_.get())) == 0 && transport_->IsQuiet();
  }

 private:
  Failure HandshakeFailure(const std::string& name) const {
    const auto verdict = SSL_get_verify_result(ssl_.get());
    if (verdict == X509_V_OK || SSL_get_verify_mode(ssl_.get()) == SSL_VERIFY_NONE) {
      return Fail(Code::kUnavailable, "cannot speak TLS with {}: {}", name, LastReason());
    }
    return Fail(Code::kDenied, "the certificate of {} is not trusted: {}", name,
                X509_verify_cert_error_string(verdict));
  }

  Async<bool> Fill() {
    CO_TRY_ASSIGN(const std::string bytes, co_await transport_->Read());
    BIO_write(SSL_get_rbio(ssl_.get()), bytes.data(), static_cast<int>(bytes.size()));
    co_return !bytes.empty();
  }

  Async<> Drain() {
    BIO* unsent = SSL_get_wbio(ssl_.get());
    std::string bytes(BIO_ctrl_pending(unsent), '\0');
    if (bytes.empty()) co_return {};
    BIO_read(unsent, bytes.data(), static_cast<int>(bytes.size()));
    co_return co_await transport_->Write(bytes);
  }

  StreamPtr transport_;
  Owned<SSL, SSL_free> ssl_;
};

}  // namespace

Result<TlsClient> TlsClient::Create(const TlsOptions& options) {
  // The machine's OpenSSL settings are written for its own library, and not for ours.
  OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
  TlsClient client;
  client.context_.reset(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  client.server_name_ = options.server_name;
  SSL_CTX* context = client.context_.get();
  if (context == nullptr) return Fail(Code::kInternal, "cannot set TLS up: {}", LastReason());
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
  if (!options.insecure) TRY(Trust(context, options));
  if (!options.certificate.empty()) TRY(Identify(context, options));
  return client;
}

Async<StreamPtr> TlsClient::Secure(StreamPtr transport, std::string host) const {
  auto stream = std::make_unique<TlsStream>(context_.get(), std::move(transport));
  CO_TRY(co_await stream->Handshake(server_name_.empty() ? host : server_name_));
  co_return stream;
}

}  // namespace heliostat
