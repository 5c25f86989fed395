#pragma once

#include <string>

#include "base/async/event_loop.h"
#include "net/http/http.h"
#include "store/object_store.h"

namespace heliostat {

// The objects of an API server, through Kubernetes' REST API.
class RestStore : public ObjectStore {
 public:
  // `server` must outlive the store.
  explicit RestStore(Http& server) : server_(server) {}

  // Drops `managedFields`, which is half of an object's size and of no use to a controller.
  void OmitManagedFields() { unwanted_ = "managedFields"; }

  Async<Object> Get(Kind kind, Key key) override;
  Async<std::string> List(Scope scope, std::function<void(Object)> on_object) override;
  Async<> Watch(Scope scope, std::string since, std::function<void(Change)> on_change) override;
  Async<Object> Create(Kind kind, Json object) override;
  Async<Object> Replace(Kind kind, Json object) override;
  Async<Object> Patch(Kind kind, Key key, Json patch) override;
  Async<Object> PatchStatus(Kind kind, Key key, Json patch) override;
  Async<Object> Delete(Kind kind, Key key, std::string uid) override;

  // Creates `object` as a dry run, and returns it as admission would leave it.
  Async<Object> DryRunCreate(Kind kind, Json object);

  struct Page {
    std::string version;
    std::string next;  // The `continue` token, which is empty on the last page.
  };
  // Lists up to `limit` objects. `from` is empty, or the `next` of an earlier page.
  Async<Page> ListPage(Scope scope, int64_t limit, std::string from,
                       std::function<void(Object)> on_object);

  // These implement the methods of Backend that have the same names.
  Async<std::string> ReadLogTail(Key pod, std::string container, bool previous);
  Async<> ListEvents(Key about, std::function<void(JsonView)> on_event);

 private:
  Async<Json> Call(std::string method, std::string target, Json body = {});
  Async<Object> CallForObject(std::string method, std::string target, Json body = {});

  Http& server_;
  std::string_view unwanted_;
};

}  // namespace heliostat
