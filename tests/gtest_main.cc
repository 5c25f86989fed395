// The main function of the C++ test programs. It adds three things to GoogleTest's own: a run that
// selects no test fails, each test has a time limit, and skipped tests are noted for ./dev test.
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iostream>

#include <gmock/gmock.h>

namespace {

// SIGALRM kills the process when one test takes longer than this.
constexpr unsigned kSecondsPerTest = 600;

class Listener : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& /*test*/) override { alarm(kSecondsPerTest); }

  void OnTestEnd(const testing::TestInfo& test) override {
    const char* skipped_file = std::getenv("HELIOSTAT_TEST_SKIPPED_FILE");
    if (skipped_file == nullptr || !test.result()->Skipped()) return;
    std::ofstream(skipped_file, std::ios::app)
        << test.test_suite_name() << "." << test.name() << ": "
        << test.result()->GetTestPartResult(0).message() << "\n";
  }
};

}  // namespace

int main(int count, char** words) {
  testing::InitGoogleMock(&count, words);
  testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  tests.listeners().Append(new Listener);
  const int code = RUN_ALL_TESTS();
  if (code != 0 || tests.test_to_run_count() > 0) return code;
  std::cerr << "No test was selected.\n";
  return 1;
}
