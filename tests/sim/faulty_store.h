#pragma once

#include "sim/referee.h"
#include "sim/wire.h"

namespace heliostat::sim {

// The API server as one process of the operator sees it. Reads are consistent when they are served,
// and watches keep their order; all else may go wrong.
class FaultyStore : public ObjectStore {
 public:
  FaultyStore(Stage& stage, Wire& wire, Referee& referee)
      : stage_(stage), wire_(wire), referee_(referee) {}

  Async<Object> Get(Kind kind, Key key) override;
  Async<std::string> List(Scope scope, std::function<void(Object)> on_object) override;
  Async<> Watch(Scope scope, std::string since, std::function<void(Change)> on_change) override;
  Async<Object> Create(Kind kind, Json object) override;
  Async<Object> Replace(Kind kind, Json object) override;
  Async<Object> Patch(Kind kind, Key key, Json patch) override;
  Async<Object> PatchStatus(Kind kind, Key key, Json patch) override;
  Async<Object> Delete(Kind kind, Key key, std::string uid) override;

 private:
  Async<Object> Write(std::string_view verb, Kind kind, const Key& key, Async<Object> write);
  Async<Object> JudgedCreate(Kind kind, Json object);
  Async<Object> JudgedDelete(Kind kind, Key key, std::string uid);
  bool ReadFails() { return stage_.dice.Percent(stage_.weather.watch_fault_percent); }

  Stage& stage_;
  Wire& wire_;
  Referee& referee_;
};

}  // namespace heliostat::sim
