#include "store/cached_object.h"

#include "base/deflate.h"
#include "base/json/text.h"
#include "store/object_store.h"

namespace heliostat {

CachedObject::CachedObject(const Object& object)
    : state_(std::make_shared<State>(VersionNumber(object.version()), object.uid(), object)) {}

Object CachedObject::Read() const {
  if (!is_compressed()) return state_ ? state_->object : Object();
  const Result<std::string> text =
      state_->text_size == 0 ? state_->bytes : Inflate(state_->bytes, state_->text_size);
  CHECK(text.has_value());
  Result<Json> parsed = ParseJson(*text);
  CHECK(parsed.has_value());
  return Object(*std::move(parsed));
}

void CachedObject::Compress() const {
  if (state_->bytes.empty()) {
    const std::string text = WriteJson(state_->object.json());
    const std::string deflated = Deflate(text);
    // The copy has no spare capacity.
    state_->bytes = deflated.empty() ? text : deflated;
    state_->text_size = deflated.empty() ? 0 : text.size();
  }
  state_->object = {};
}

void CachedObject::Expand() const { state_->object = Read(); }

}  // namespace heliostat
