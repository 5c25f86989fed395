#include "store/object_store.h"

namespace heliostat {

Async<Objects> ObjectStore::ListAll(Scope scope) {
  Objects objects;
  CO_TRY(co_await List(std::move(scope),
                       [&](Object object) { objects.push_back(std::move(object)); }));
  co_return objects;
}

int64_t VersionNumber(std::string_view version) { return ParseInt(version).value_or(0); }

}  // namespace heliostat
