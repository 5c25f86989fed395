#include "base/deflate.h"

#include <libdeflate.h>

#include <memory>

namespace heliostat {

std::string Deflate(std::string_view bytes) {
  constexpr size_t kSample = size_t{32} << 10U;
  // Skip data that does not compress, such as model weights and images, by trying a sample first.
  if (bytes.size() > 4 * kSample && Deflate(bytes.substr(bytes.size() / 2, kSample)).empty())
    return "";
  thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)>
      compressor(libdeflate_alloc_compressor(2), libdeflate_free_compressor);
  std::string deflated(bytes.size() / 16 * 15, '\0');
  deflated.resize(libdeflate_deflate_compress(compressor.get(), bytes.data(), bytes.size(),
                                              deflated.data(), deflated.size()));
  return deflated;
}

Result<std::string> Inflate(std::string_view deflated, size_t size) {
  thread_local const std::unique_ptr<libdeflate_decompressor,
                                     decltype(&libdeflate_free_decompressor)>
      decompressor(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  std::string bytes(size, '\0');
  if (libdeflate_deflate_decompress(decompressor.get(), deflated.data(), deflated.size(),
                                    bytes.data(), size, nullptr) != LIBDEFLATE_SUCCESS)
    return Fail(Code::kInvalid, "its compressed data is damaged");
  return bytes;
}

}  // namespace heliostat
