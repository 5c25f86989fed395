// The checks behind plan/lint/lint.h, which gives them their ids.
#pragma once

#include <span>
#include <vector>

#include "api/core/object.h"
#include "api/field.h"
#include "api/rules.h"

namespace heliostat::lint {

// These checks take a RayJob's `spec`.
void CheckEscapes(const Field& spec);
void CheckLightArguments(const Field& spec);
void CheckCleanUp(const Field& spec);
void CheckRuntimeEnvKeys(const Field& spec);
void CheckRuntimeEnvValues(const Field& spec);
void CheckSubmitterFields(const Field& spec);

void CheckScheduleComes(const Field& cron_job);

// These checks take a RayService's `spec`.
void CheckServeKeys(const Field& spec);
void CheckServePort(const Field& spec);
void CheckProxyLocation(const Field& spec);
void CheckServeIngress(const Field& spec);
void CheckSharedClaim(const Field& spec);

// These checks take a cluster's spec.
void CheckTopology(const Field& spec);
void CheckHeadCpus(const Field& spec);
void CheckStartFlags(const Field& spec);
void CheckHeadOnlyFlags(const Field& spec);
void CheckPodFields(const Field& spec);
void CheckImages(const Field& spec);
void CheckHeadSize(const Field& spec);
void CheckObjectStore(const Field& spec);
void CheckDashboardPort(const Field& spec);
void CheckDnsEgress(const Field& spec);
void CheckHeadEgress(const Field& spec);
void CheckRocksDbVersion(const Field& spec);
void CheckCollectorBackend(const Field& spec);
void CheckTokenAccounts(const Field& spec);
void CheckFit(const Field& spec, std::span<const Object> nodes);

// `spec` is a RayJob's or a RayCluster's. `cluster` is the spec of its own cluster, or absent.
void CheckKeys(const Field& spec, const Field& cluster, std::span<const JsonView> data_objects);

}  // namespace heliostat::lint
