#include "history/job_search.h"

#include <gmock/gmock.h>

#include "base/testing.h"

namespace heliostat {
namespace {

// A list shows no message for a job that succeeded, so a match there would only fill its page.
TEST(JobSearch, LooksInTheMessageOnlyOfAJobThatFailed) {
  const JobSearch search{.text = "full"};
  const auto job = [](std::string_view status) {
    return Object(FromYaml(Format("status: {{{}}}", status)));
  };

  EXPECT_TRUE(search.Matches(job("jobDeploymentStatus: Failed, message: The disk is FULL")));
  EXPECT_FALSE(search.Matches(job(
      "jobDeploymentStatus: Complete, jobStatus: SUCCEEDED, message: Job finished successfully.")));
}

}  // namespace
}  // namespace heliostat
