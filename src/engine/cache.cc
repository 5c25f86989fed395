#include "engine/cache.h"

#include <algorithm>

#include "base/log.h"

namespace heliostat {
namespace {

// Whether `is_true` holds for the controller's own kind, or for the kind of a required watch.
bool AnyRequiredKind(const Controller& controller, const std::function<bool(Kind)>& is_true) {
  const auto matches = [&](const Watch& watch) { return watch.is_required && is_true(watch.kind); };
  return is_true(controller.kind) || std::ranges::any_of(controller.owns, matches) ||
         std::ranges::any_of(controller.watches, matches);
}

}  // namespace

Cache::Cache(EventLoop& loop, ObjectStore& store, Strings namespaces, const Settings& settings,
             Enqueue on_listed, Enqueue enqueue)
    : loop_(loop),
      began_(loop.Now()),
      namespaces_(namespaces.empty() ? Strings{""} : std::move(namespaces)),
      on_listed_(std::move(on_listed)),
      enqueue_(std::move(enqueue)) {
  for (const Controller& controller : Controllers()) {
    if (!settings.can.Allows(controller.feature_gate)) continue;
    controllers_.push_back(&controller);
    unfinished_[controller.kind];
    AddWatch(store, {.kind = controller.kind, .trim = controller.trim});
    for (const auto* list : {&controller.owns, &controller.watches}) {
      for (const Watch& watch : *list) {
        if ((watch.is_required || watch.is_listed) && watch.index_label != kByName)
          by_label_[{watch.kind, watch.index_label}];
        if (!watch.is_needed || watch.is_needed(settings)) AddWatch(store, watch);
      }
    }
  }
}

// Controllers that watch the same objects share an informer, which trims as the first one asks.
void Cache::AddWatch(ObjectStore& store, const Watch& watch) {
  if (watch.is_cluster_scoped) cluster_scoped_.insert(watch.kind);
  if (watch.is_cluster_scoped && namespaces_ != Strings{""}) return;
  if (watch.is_optional) optional_.insert(watch.kind);
  const auto is_same = [&](const Informer& informer) {
    return informer.scope().kind == watch.kind && informer.scope().labels == watch.selector;
  };
  if (std::ranges::any_of(informers_, is_same)) return;
  for (const std::string& ns : namespaces_) {
    const Scope scope{watch.kind, ns, watch.selector};
    informers_.emplace_back(
        loop_, store, scope,
        Informer::Hooks{.on_change = std::bind_front(&Cache::OnChange, this, watch.kind),
                        .on_sync = std::bind_front(&Cache::OnSync, this, scope),
                        .trim = watch.trim});
  }
}

Object Cache::Find(Kind kind, const Key& key) const {
  for (const Informer& informer : informers_) {
    if (informer.scope().kind != kind) continue;
    if (Object found = informer.Find(key)) return found;
  }
  return {};
}

CachedObject Cache::FindCached(Kind kind, const Key& key) const {
  for (const Informer& informer : informers_) {
    if (informer.scope().kind != kind) continue;
    if (CachedObject found = informer.FindCached(key)) return found;
  }
  return {};
}

void Cache::ForEach(Kind kind, const std::string& ns,
                    const std::function<void(const Key&, const CachedObject&)>& visit) const {
  for (const Informer& informer : informers_) {
    if (informer.scope().kind != kind) continue;
    const std::map<Key, CachedObject>& objects = informer.objects();
    for (auto at = objects.lower_bound({ns, ""});
         at != objects.end() && (ns.empty() || at->first.ns == ns); ++at)
      visit(at->first, at->second);
  }
}

std::vector<CachedObject> Cache::ListCached(Kind kind, const std::string& ns) const {
  std::vector<CachedObject> found;
  ForEach(kind, ns, [&](const Key&, const CachedObject& object) { found.push_back(object); });
  return found;
}

Objects Cache::List(Kind kind, const std::string& ns, std::string_view label,
                    const std::string& value) const {
  Objects found;
  if (label.empty()) {
    ForEach(kind, ns, [&](const Key& key, const auto&) { found.push_back(Find(kind, key)); });
    return found;
  }
  const Index& index = by_label_.at({kind, label});
  if (const auto names = index.find({ns, value}); names != index.end()) {
    for (const std::string& name : names->second) found.push_back(Find(kind, {ns, name}));
  }
  return found;
}

World Cache::WorldOf(const Object& self) const {
  const std::string ns = self.ns();
  return {.self = self,
          .find =
              [this, ns](Kind kind, const std::string& name) {
                return Find(kind, {cluster_scoped_.contains(kind) ? "" : ns, name});
              },
          .list = [this, ns](Kind kind, std::string_view label,
                             const std::string& value) { return List(kind, ns, label, value); },
          .now = loop_.Now()};
}

// A kind is off where its CustomResourceDefinition is not installed.
bool Cache::IsOff(const Controller& controller, const std::string& ns) const {
  const auto error = errors_.find({ns, controller.kind});
  return error != errors_.end() &&
         (error->second.code == Code::kInvalid ||
          (error->second.code == Code::kDenied && !controller.feature_gate.empty()));
}

bool Cache::synced() const {
  return std::ranges::all_of(controllers_, [this](const Controller* controller) {
    return std::ranges::all_of(namespaces_, [&](const std::string& ns) {
      return Serves(controller->kind, ns) || IsOff(*controller, ns);
    });
  });
}

bool Cache::is_stuck() const {
  return std::ranges::any_of(controllers_, [this](const Controller* controller) {
    return std::ranges::any_of(namespaces_, [&](const std::string& ns) {
      return !IsOff(*controller, ns) &&
             AnyRequiredKind(*controller, [&](Kind kind) { return errors_.contains({ns, kind}); });
    });
  });
}

bool Cache::Observe(Kind kind, const Object& object) {
  bool watched = false;
  for (Informer& informer : informers_) {
    if (informer.scope().kind == kind && informer.synced() && informer.Observe(object))
      watched = true;
  }
  return watched;
}

void Cache::ObserveDeletion(Kind kind, const Object& object) {
  for (Informer& informer : informers_) {
    if (informer.scope().kind == kind) informer.ObserveDeletion(object);
  }
}

void Cache::OnSync(const Scope& scope, const Result<>& outcome) {
  // An API server that has just started may fail a list or two.
  constexpr Duration kStartupGrace = 10s;
  const Where where{scope.ns, scope.kind};
  if (outcome) {
    errors_.erase(where);
  } else {
    const Error& error = outcome.error();
    if (std::exchange(errors_[where], error).message != error.message) {
      const bool is_withheld = error.code == Code::kDenied || error.code == Code::kNotFound;
      const bool is_expected =
          error.code == Code::kInvalid || (is_withheld && optional_.contains(scope.kind));
      WriteLog(is_expected ? Severity::kInfo : Severity::kWarning,
               Format("cannot watch {}: {}", InfoOf(scope.kind).plural, error.message));
    }
    if (error.code != Code::kUnavailable || loop_.Now() - began_ > kStartupGrace)
      unlistable_.insert(where);
  }

  std::set<Kind> unlisted;
  for (const Informer& informer : informers_) {
    if (informer.scope().ns != scope.ns || informer.synced()) continue;
    if (!unlistable_.contains({scope.ns, informer.scope().kind})) return;
    unlisted.insert(informer.scope().kind);
  }
  for (const Controller* controller : controllers_) {
    if (AnyRequiredKind(*controller, [&](Kind kind) { return unlisted.contains(kind); }) ||
        !served_.emplace(scope.ns, controller->kind).second)
      continue;
    ForEach(controller->kind, scope.ns,
            [&](const Key& key, const CachedObject&) { on_listed_(*controller, key); });
  }
}

void Cache::OnChange(Kind kind, const Object& before, const Object& after) {
  const auto update = [&](Index& index, const auto& values_of) {
    const auto old_values = values_of(before);
    const auto new_values = values_of(after);
    if (old_values == new_values) return;
    for (const std::string& value : old_values) {
      const auto old = index.find({before.ns(), value});
      if (old == index.end()) continue;
      old->second.erase(before.name());
      if (old->second.empty()) index.erase(old);
    }
    for (const std::string& value : new_values) {
      if (!value.empty()) index[{after.ns(), value}].insert(after.name());
    }
  };
  for (auto& [what, index] : by_label_) {
    if (what.first == kind)
      update(index,
             [&](const Object& object) { return std::array{IndexedValue(object, what.second)}; });
  }
  for (const Controller* controller : controllers_) {
    if (controller->kind == kind) {
      if (controller->index_values != nullptr)
        update(by_index_value_[kind], controller->index_values);
      if (after && (controller->is_finished == nullptr || !controller->is_finished(after))) {
        unfinished_[kind].insert(after.key());
      } else {
        unfinished_[kind].erase((after ? after : before).key());
      }
    }
    for (const Object& object : {before, after}) {
      if (object && Serves(controller->kind, object.ns()))
        EnqueueAffected(*controller, kind, object);
    }
  }
}

void Cache::EnqueueAffected(const Controller& controller, Kind kind, const Object& object) {
  if (kind == controller.kind) enqueue_(controller, object.key());
  for (const auto* list : {&controller.owns, &controller.watches}) {
    const auto watch = std::ranges::find(*list, kind, &Watch::kind);
    if (watch == list->end()) continue;
    if (const Owner owner = object.controller();
        list == &controller.owns && owner.Is(controller.kind))
      enqueue_(controller, {object.ns(), owner.name});

    const Key value{object.ns(), IndexedValue(object, watch->index_label)};
    const Index& index = by_index_value_[controller.kind];
    if (const auto names = index.find(value); names != index.end()) {
      for (const std::string& name : names->second) enqueue_(controller, {value.ns, name});
    } else if (controller.index_values == nullptr && !value.name.empty()) {
      enqueue_(controller, value);
    }
  }
}

}  // namespace heliostat
