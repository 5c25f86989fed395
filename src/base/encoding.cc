#include "base/encoding.h"

#include <sys/random.h>

#include <boost/url/encode.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include "base/error.h"

namespace heliostat {
namespace {

const unsigned char* Unsigned(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

unsigned char* Writable(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

}  // namespace

std::string Hex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : bytes) text += {kDigits[byte / 16], kDigits[byte % 16]};
  return text;
}

std::string Base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(Writable(text), Unsigned(bytes), static_cast<int>(bytes.size())));
  return text;
}

std::optional<std::string> DecodeBase64(std::string_view text) {
  std::string compact(text);
  std::erase_if(compact, [](char c) { return c == '\r' || c == '\n'; });
  const size_t padding = compact.size() - std::min(compact.find('='), compact.size());
  if (compact.size() % 4 != 0 || padding > 2 || !compact.ends_with(std::string(padding, '='))) {
    return std::nullopt;
  }
  std::string bytes(compact.size() / 4 * 3, '\0');
  const int size =
      EVP_DecodeBlock(Writable(bytes), Unsigned(compact), static_cast<int>(compact.size()));
  if (size != static_cast<int>(bytes.size())) return std::nullopt;
  bytes.resize(bytes.size() - padding);
  return bytes;
}

std::string BigEndian(uint64_t value, size_t size) {
  std::string bytes(size, '\0');
  for (size_t at = size; at-- > 0; value >>= 8U) bytes[at] = static_cast<char>(value & 0xffU);
  return bytes;
}

uint64_t FromBigEndian(std::string_view bytes) {
  uint64_t value = 0;
  for (const char byte : bytes) value = (value << 8U) | static_cast<uint8_t>(byte);
  return value;
}

std::string PercentEncode(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

std::optional<std::string> PercentDecode(std::string_view text) {
  const auto encoded = boost::urls::make_pct_string_view(text);
  if (!encoded) return std::nullopt;
  return encoded->decode();
}

std::string_view WithoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

std::string Sha256(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(Unsigned(bytes), bytes.size(), Writable(digest));
  return digest;
}

std::string RandomBytes(size_t count) {
  std::string bytes(count, '\0');
  constexpr size_t kMostAtOnce = 256;
  for (size_t done = 0; done < count; done += kMostAtOnce) {
    CHECK(getentropy(bytes.data() + done, std::min(count - done, kMostAtOnce)) == 0);
  }
  return bytes;
}

bool SecretsEqual(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace heliostat
