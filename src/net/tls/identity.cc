#include <algorithm>
#include <map>

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "base/encoding.h"
#include "net/tls/openssl_support.h"
#include "net/tls/tls.h"

namespace heliostat {
namespace {

constexpr int kDaysValid = 3653;

// Maps each extension's id to its value, in the syntax of openssl.cnf.
using Extensions = std::map<int, std::string>;

bool Describe(X509* certificate, EVP_PKEY* key, const char* common_name) {
  const int64_t serial = ParseInt(Hex(RandomBytes(7)), 16).value() + 1;
  return X509_set_version(certificate, X509_VERSION_3) == 1 &&
         ASN1_INTEGER_set_int64(X509_get_serialNumber(certificate), serial) == 1 &&
         // Valid from yesterday, for clients whose clocks are behind.
         X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) != nullptr &&
         X509_time_adj_ex(X509_getm_notAfter(certificate), kDaysValid, 0, nullptr) != nullptr &&
         X509_NAME_add_entry_by_NID(
             X509_get_subject_name(certificate), NID_commonName, MBSTRING_ASC,
             reinterpret_cast<const unsigned char*>(common_name), -1, -1, 0) == 1 &&
         X509_set_pubkey(certificate, key) == 1;
}

bool Extend(X509* certificate, X509* issuer, const Extensions& extensions) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  const auto add = [&](int id, const std::string& value) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_nconf_nid(nullptr, &context, id, value.c_str()));
    return extension && X509_add_ext(certificate, extension.get(), -1) == 1;
  };
  return add(NID_subject_key_identifier, "hash") &&
         add(NID_authority_key_identifier, "keyid,issuer") &&
         std::ranges::all_of(extensions,
                             [&](const auto& each) { return add(each.first, each.second); });
}

// With no `issuer`, the certificate is signed with its own key.
Result<TlsIdentity> Issue(const char* common_name, const Extensions& extensions,
                          X509* issuer = nullptr, EVP_PKEY* issuer_key = nullptr) {
  StartOpenSsl();
  const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Certificate certificate(X509_new());
  if (issuer == nullptr) {
    issuer = certificate.get();
    issuer_key = key.get();
  }
  const Bio certificate_pem(BIO_new(BIO_s_mem()));
  const Bio key_pem(BIO_new(BIO_s_mem()));
  if (!key || !certificate || !Describe(certificate.get(), key.get(), common_name) ||
      X509_set_issuer_name(certificate.get(), X509_get_subject_name(issuer)) != 1 ||
      !Extend(certificate.get(), issuer, extensions) ||
      X509_sign(certificate.get(), issuer_key, EVP_sha256()) <= 0 ||
      PEM_write_bio_X509(certificate_pem.get(), certificate.get()) != 1 ||
      PEM_write_bio_PrivateKey(key_pem.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) !=
          1) {
    return Fail(Code::kInternal, "cannot make a certificate: {}", LastReason());
  }
  return TlsIdentity{TakePending(certificate_pem.get()), TakePending(key_pem.get())};
}

Extensions OfAuthority() {
  return {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
          {NID_key_usage, "critical,digitalSignature,keyCertSign"}};
}

// Strict verifiers require the extensions of a CA and of a server, since this is both.
Result<TlsIdentity> IssueToServer(const std::string& alternative_name) {
  Extensions extensions = OfAuthority();
  extensions.insert({{NID_ext_key_usage, "serverAuth"}, {NID_subject_alt_name, alternative_name}});
  return Issue("heliostat", extensions);
}

}  // namespace

Result<TlsIdentity> MakeSelfSignedIdentity(const std::string& ip_address) {
  StartOpenSsl();
  const Owned<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free> parsed(a2i_IPADDRESS(ip_address.c_str()));
  if (!parsed || ip_address.find_first_not_of("0123456789abcdefABCDEF.:") != std::string::npos) {
    return Fail(Code::kInvalid, "\"{}\" is not an IP address", ip_address);
  }
  return IssueToServer("IP:" + ip_address);
}

Result<TlsIdentity> MakeSelfSignedIdentityForName(const std::string& host_name) {
  if (host_name.empty() ||
      host_name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") != std::string::npos)
    return Fail(Code::kInvalid, "\"{}\" is not a host name", host_name);
  return IssueToServer("DNS:" + host_name);
}

Result<TlsIdentity> MakeAuthority() { return Issue("ray-ca", OfAuthority()); }

Result<TlsIdentity> MakeClientIdentity(const TlsIdentity& authority) {
  StartOpenSsl();
  const Certificate issuer(
      PEM_read_bio_X509(ReaderOf(authority.certificate).get(), nullptr, nullptr, nullptr));
  const Key key = ReadKey(authority.key);
  if (!issuer || !key)
    return Fail(Code::kInvalid, "the CA's certificate or its key is not in PEM form");
  return Issue("ray-client",
               {{NID_basic_constraints, "critical,CA:FALSE"}, {NID_ext_key_usage, "clientAuth"}},
               issuer.get(), key.get());
}

}  // namespace heliostat
