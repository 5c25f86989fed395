#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace heliostat {

std::string Hex(std::string_view bytes);

std::string Base64(std::string_view bytes);
// Skips line breaks, as Kubernetes does.
std::optional<std::string> DecodeBase64(std::string_view text);

// The low `size` bytes of `value`, the most significant first.
std::string BigEndian(uint64_t value, size_t size);
uint64_t FromBigEndian(std::string_view bytes);

// Safe as one path segment or one query value.
std::string PercentEncode(std::string_view text);
std::optional<std::string> PercentDecode(std::string_view text);

// Some editors put one at the start of a file.
std::string_view WithoutByteOrderMark(std::string_view text);

// The 32 raw bytes of the digest.
std::string Sha256(std::string_view bytes);

// Fit for secrets.
std::string RandomBytes(size_t count);

// Takes the same time wherever the first difference is.
bool SecretsEqual(std::string_view a, std::string_view b);

}  // namespace heliostat
