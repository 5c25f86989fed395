#include "http_api/kuberay/list_queue.h"

#include <gmock/gmock.h>

#include "base/async/virtual_loop.h"

namespace heliostat {
namespace {

using ::testing::ElementsAre;

class ListQueueTest : public ::testing::Test {
 protected:
  // A list takes a second, and its answer is the number of lists that have begun.
  Async<HttpResponse> List() {
    const int number = ++lists_;
    co_await loop_.Sleep(1s);
    co_return HttpResponse{.body = std::to_string(number)};
  }

  Task<> Ask(std::string token, Duration delay = 0s) {
    co_await loop_.Sleep(delay);
    const HttpRequest request{.target = "/clusters", .headers = {{"Authorization", token}}};
    answers_.push_back(token + (co_await queue_.Run(request, List())).value().body);
  }

  VirtualLoop loop_;
  ListQueue queue_{loop_};
  int lists_ = 0;
  Strings answers_;
  TaskGroup callers_;
};

TEST_F(ListQueueTest, CallersShareOnlyAListThatBeganAfterTheyAsked) {
  for (const Duration delay : {0ms, 100ms, 200ms, 1500ms}) callers_.Spawn(Ask("a", delay));
  loop_.Run(loop_.Sleep(10s));
  EXPECT_THAT(answers_, ElementsAre("a1", "a2", "a2", "a3"));
}

TEST_F(ListQueueTest, CallersWithOtherCredentialsShareNothing) {
  for (const char* token : {"a", "a", "b", "b"}) callers_.Spawn(Ask(token));
  loop_.Run(loop_.Sleep(10s));
  EXPECT_THAT(answers_, ElementsAre("a1", "b2", "a3", "b4"));
}

TEST_F(ListQueueTest, ACallerThatLeavesTakesNoAnswerWithIt) {
  TaskGroup impatient;
  impatient.Spawn(Ask("a"));
  callers_.Spawn(Ask("a"));
  loop_.Run(loop_.Sleep(500ms));
  impatient.Cancel();
  loop_.Run(loop_.Sleep(10s));
  EXPECT_THAT(answers_, ElementsAre("a2"));
}

}  // namespace
}  // namespace heliostat
