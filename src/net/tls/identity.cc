#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "base/encoding.h"
#include "net/tls/openssl_support.h"
#include "net/tls/tls.h"

namespace heliostat {
namespace {

constexpr int kDaysValid = 3653;

bool Describe(X509* certificate, EVP_PKEY* key) {
  const int64_t serial = ParseInt(Hex(RandomBytes(7)), 16).value() + 1;
  const auto* common_name = reinterpret_cast<const unsigned char*>("heliostat");
  X509_NAME* name = X509_get_subject_name(certificate);
  return X509_set_version(certificate, X509_VERSION_3) == 1 &&
         ASN1_INTEGER_set_int64(X509_get_serialNumber(certificate), serial) == 1 &&
         // Valid from yesterday, for clients whose clocks are behind.
         X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) != nullptr &&
         X509_time_adj_ex(X509_getm_notAfter(certificate), kDaysValid, 0, nullptr) != nullptr &&
         X509_NAME_add_entry_by_NID(name, NID_commonName, MBSTRING_ASC, common_name, -1, -1, 0) ==
             1 &&
         X509_set_issuer_name(certificate, name) == 1 && X509_set_pubkey(certificate, key) == 1;
}

// Adds the extensions that strict verifiers require of a CA and of a server, since this is both.
bool Extend(X509* certificate, const std::string& ip_address) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, certificate, certificate, nullptr, nullptr, 0);
  for (const auto& [id, value] : std::initializer_list<std::pair<int, std::string>>{
           {NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
           {NID_key_usage, "critical,digitalSignature,keyCertSign"},
           {NID_ext_key_usage, "serverAuth"},
           {NID_subject_key_identifier, "hash"},
           {NID_authority_key_identifier, "keyid:always"},
           {NID_subject_alt_name, "IP:" + ip_address}}) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_nconf_nid(nullptr, &context, id, value.c_str()));
    if (!extension || X509_add_ext(certificate, extension.get(), -1) != 1) return false;
  }
  return true;
}

}  // namespace

Result<TlsIdentity> MakeSelfSignedIdentity(const std::string& ip_address) {
  StartOpenSsl();
  const Owned<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free> parsed(a2i_IPADDRESS(ip_address.c_str()));
  if (!parsed || ip_address.find_first_not_of("0123456789abcdefABCDEF.:") != std::string::npos) {
    return Fail(Code::kInvalid, "\"{}\" is not an IP address", ip_address);
  }
  const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Certificate certificate(X509_new());
  const Bio certificate_pem(BIO_new(BIO_s_mem()));
  const Bio key_pem(BIO_new(BIO_s_mem()));
  if (!key || !certificate || !Describe(certificate.get(), key.get()) ||
      !Extend(certificate.get(), ip_address) ||
      X509_sign(certificate.get(), key.get(), EVP_sha256()) <= 0 ||
      PEM_write_bio_X509(certificate_pem.get(), certificate.get()) != 1 ||
      PEM_write_bio_PrivateKey(key_pem.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) !=
          1) {
    return Fail(Code::kInternal, "cannot make a certificate: {}", LastReason());
  }
  return TlsIdentity{TakePending(certificate_pem.get()), TakePending(key_pem.get())};
}

}  // namespace heliostat
