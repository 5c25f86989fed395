#include "net/tls/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "net/tls/openssl_support.h"

namespace heliostat {
namespace {

constexpr size_t kRecordBytes = 16384;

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
    // Statically linked OpenSSL knows only Debian's path, so try other systems' CA bundles too.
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

Result<> Identify(SSL_CTX* context, const TlsIdentity& identity, std::string_view side) {
  const std::vector<Certificate> chain = ReadCertificates(identity.certificate);
  const Key key = ReadKey(identity.key);
  if (chain.empty() || !key)
    return Fail(Code::kInvalid, "the {} certificate or its key is not in PEM form", side);
  if (SSL_CTX_use_certificate(context, chain.front().get()) != 1 ||
      SSL_CTX_use_PrivateKey(context, key.get()) != 1 || SSL_CTX_check_private_key(context) != 1) {
    return Fail(Code::kInvalid, "cannot use the {} certificate: {}", side, LastReason());
  }
  for (const Certificate& link : std::span(chain).subspan(1))
    SSL_CTX_add1_chain_cert(context, link.get());
  return {};
}

Result<std::shared_ptr<SSL_CTX>> NewContext(const SSL_METHOD* method) {
  StartOpenSsl();
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(method), SSL_CTX_free);
  if (!context) return Fail(Code::kInternal, "cannot set TLS up: {}", LastReason());
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);
  return context;
}

// TLS over any other stream. OpenSSL uses two memory BIOs, which this class fills and drains.
class TlsStream : public Stream {
 public:
  TlsStream(SSL_CTX* context, StreamPtr transport)
      : transport_(std::move(transport)), ssl_(SSL_new(context)) {
    SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  }

  Async<> Connect(const std::string& name) {
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), name.c_str()) != 1) {
      SSL_set1_host(ssl_.get(), name.c_str());
      SSL_set_tlsext_host_name(ssl_.get(), name.c_str());
    }
    SSL_set_connect_state(ssl_.get());
    co_return co_await Handshake(name);
  }

  Async<> Accept() {
    SSL_set_accept_state(ssl_.get());
    Result<> result = co_await Handshake("the client");
    if (!result) std::ignore = co_await Drain();  // Sends the TLS alert to the client.
    co_return result;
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

  bool IsIdle() const override {
    return BIO_ctrl_pending(SSL_get_rbio(ssl_.get())) == 0 && transport_->IsIdle();
  }

 private:
  Async<> Handshake(std::string name) {
    while (true) {
      ERR_clear_error();
      const int outcome = SSL_get_error(ssl_.get(), SSL_do_handshake(ssl_.get()));
      if (outcome != SSL_ERROR_NONE && outcome != SSL_ERROR_WANT_READ)
        co_return HandshakeFailure(name);
      CO_TRY(co_await Drain());
      if (outcome == SSL_ERROR_NONE) co_return {};
      CO_TRY_ASSIGN(const bool is_open, co_await Fill());
      if (!is_open) co_return HandshakeFailure(name);
    }
  }

  Failure HandshakeFailure(const std::string& name) const {
    const auto verify_result = SSL_get_verify_result(ssl_.get());
    if (verify_result == X509_V_OK || SSL_get_verify_mode(ssl_.get()) == SSL_VERIFY_NONE) {
      return Fail(Code::kUnavailable, "cannot speak TLS with {}: {}", name, LastReason());
    }
    return Fail(Code::kDenied, "the certificate of {} is not trusted: {}", name,
                X509_verify_cert_error_string(verify_result));
  }

  Async<bool> Fill() {
    CO_TRY_ASSIGN(const std::string bytes, co_await transport_->Read());
    BIO_write(SSL_get_rbio(ssl_.get()), bytes.data(), static_cast<int>(bytes.size()));
    co_return !bytes.empty();
  }

  Async<> Drain() {
    const std::string bytes = TakePending(SSL_get_wbio(ssl_.get()));
    if (bytes.empty()) co_return {};
    co_return co_await transport_->Write(bytes);
  }

  StreamPtr transport_;
  Owned<SSL, SSL_free> ssl_;
};

}  // namespace

Result<TlsClient> TlsClient::Create(const TlsOptions& options) {
  TlsClient client;
  TRY_ASSIGN(client.context_, NewContext(TLS_client_method()));
  client.server_name_ = options.server_name;
  SSL_CTX* context = client.context_.get();
  if (!options.insecure) TRY(Trust(context, options));
  if (!options.certificate.empty())
    TRY(Identify(context, {options.certificate, options.key}, "client"));
  return client;
}

Async<StreamPtr> TlsClient::Secure(StreamPtr transport, std::string host) const {
  auto stream = std::make_unique<TlsStream>(context_.get(), std::move(transport));
  CO_TRY(co_await stream->Connect(server_name_.empty() ? host : server_name_));
  co_return stream;
}

Result<TlsServer> TlsServer::Create(const TlsIdentity& identity) {
  TlsServer server;
  TRY_ASSIGN(server.context_, NewContext(TLS_server_method()));
  SSL_CTX* context = server.context_.get();
  // Our clients resume no sessions, and an unread ticket makes an idle connection look closed.
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  TRY(Identify(context, identity, "server"));
  return server;
}

Async<StreamPtr> TlsServer::Secure(StreamPtr transport) const {
  auto stream = std::make_unique<TlsStream>(context_.get(), std::move(transport));
  CO_TRY(co_await stream->Accept());
  co_return stream;
}

}  // namespace heliostat
