#include "api/core/event.h"

#include "base/encoding.h"
#include "base/format.h"

namespace heliostat {

Json Event::ToObject(Time now, std::string_view instance) const {
  // The API server takes 1,024 bytes, and mending a cut character may add a few.
  constexpr size_t kLongestNote = 1000;
  Json object = NewObject(Kind::kEvent,
                          {regarding.ns(), Format("{}.{}", regarding.name(), Hex(RandomBytes(8)))});
  JsonObject& fields = MakeObject(object);
  fields["eventTime"] = FormatMicroTime(now);
  fields["type"] = is_warning ? "Warning" : "Normal";
  fields["reason"] = reason;
  fields["action"] = "Reconcile";
  fields["note"] = ToValidUtf8(message.substr(0, kLongestNote));
  fields["reportingController"] = Lower(NameOf(kind)) + "-controller";
  fields["reportingInstance"] = instance.substr(0, 128);
  fields["regarding"] = JsonObject{{"apiVersion", InfoOf(kind).api_version},
                                   {"kind", NameOf(kind)},
                                   {"namespace", regarding.ns()},
                                   {"name", regarding.name()},
                                   {"uid", regarding.uid()}};
  return object;
}

}  // namespace heliostat
