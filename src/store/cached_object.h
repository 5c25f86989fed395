#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "api/core/object.h"

namespace heliostat {

// An object in a cache. It can be compressed to about a tenth of its size while nobody reads it.
// Copies share their state, and must stay on one thread. A default one stands for no object.
class CachedObject {
 public:
  CachedObject() = default;
  explicit CachedObject(const Object& object);

  explicit operator bool() const { return state_ != nullptr; }
  // These two need no decompression. The version of no object is 0.
  int64_t version() const { return state_ ? state_->version : 0; }
  bool HasUid(std::string_view uid) const { return state_ && state_->uid == uid; }
  std::string uid() const { return state_ ? state_->uid : ""; }

  // Returns the object, and leaves it compressed if it was.
  Object Read() const;

  bool is_compressed() const { return state_ && !state_->object; }
  void Compress() const;
  void Expand() const;

 private:
  struct State {
    int64_t version = 0;
    std::string uid;
    Object object;         // Is empty while the object is compressed.
    std::string bytes;     // The JSON text, once the object has been compressed.
    size_t text_size = 0;  // Is 0 if the text was too short to deflate.
  };

  std::shared_ptr<State> state_;
};

}  // namespace heliostat
