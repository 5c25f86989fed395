// Properties that hold for any input. The seed is fixed, unless RC_PARAMS gives another.

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "base/json/merge_patch.h"
#include "base/json/text.h"
#include "base/yaml/reader.h"
#include "base/yaml/writer.h"

namespace heliostat {
namespace {

void ExpectAlways(void (*property)()) {
  setenv("RC_PARAMS", "seed=1 max_success=1000", /*replace=*/0);
  EXPECT_TRUE(rc::check([&] { property(); }));
}

// Builds text from tokens that are special in YAML, JSON or a shell, as random letters seldom are.
std::string AnyText() {
  static const Strings kPieces = [] {
    Strings pieces =
        Words(R"(a yes No null ~ << = --- ... 0 7 0x 0o 1e3 .inf . _ - + : # ? , [ ] { }
                              & * ! | > ' " % @ ` \ $ $HOME ( ; é 😀)");
    pieces.insert(pieces.end(),
                  {" ", "\n", "\r", "\t", "\x1b", "\x7f", "\u0085", "\u2028", "\ufeff"});
    return pieces;
  }();
  const auto count = *rc::gen::inRange<size_t>(0, 7);
  return Join(*rc::gen::container<Strings>(count, rc::gen::elementOf(kPieces)), "");
}

Json AnyValue(int depth, bool with_nulls);

// Keys come from a small set, so that two objects often share keys and their diff is nested.
Json AnyObject(int depth, bool with_nulls) {
  JsonObject fields;
  for (int left = *rc::gen::inRange(0, 5); left > 0; --left) {
    const std::string key = *rc::gen::arbitrary<bool>() ? AnyText() : *rc::gen::element("a", "b");
    fields[key] = AnyValue(depth - 1, with_nulls);
  }
  return fields;
}

Json AnyList(int depth) {
  JsonArray items;
  for (int left = *rc::gen::inRange(0, 4); left > 0; --left)
    items.push_back(AnyValue(depth - 1, true));
  return items;
}

Json AnyValue(int depth, bool with_nulls) {
  const auto any_integer = [] { return *rc::gen::arbitrary<int64_t>(); };
  switch (
      *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(with_nulls ? 0 : 1, depth > 0 ? 8 : 5))) {
    case 0: return nullptr;
    case 1: return *rc::gen::arbitrary<bool>();
    case 2: return any_integer();
    case 3:
      return std::ldexp(static_cast<double>(any_integer()),
                        *rc::gen::element(-1074, -70, -3, 0, 900));
    case 4: return Json(AnyText());
    case 5: return AnyList(depth);
    default: return AnyObject(depth, with_nulls);
  }
}

std::string OutputOf(const std::string& script) {
  FILE* shell = popen(script.c_str(), "r");  // NOLINT(cert-env33-c): the shell is the oracle.
  RC_ASSERT(shell != nullptr);
  std::string output;
  for (int c = std::fgetc(shell); c != EOF; c = std::fgetc(shell)) output += static_cast<char>(c);
  pclose(shell);
  return output;
}

TEST(Properties, YamlReadsBackAsItWasWritten) {
  ExpectAlways([] {
    const Json value = AnyObject(3, true);
    const std::string text = WriteYaml(value);
    RC_LOG(text);
    const auto documents = ReadYaml(text);
    RC_ASSERT(documents && documents->size() == 1U);
    RC_ASSERT(WriteJson(documents->front().value) == WriteJson(value));
  });
}

TEST(Properties, JsonParsesBackAsItWasWritten) {
  ExpectAlways([] {
    const Json value = AnyValue(3, true);
    for (const std::string& text : {WriteJson(value), WriteIndentedJson(value)}) {
      RC_LOG(text);
      const Result<Json> parsed = ParseJson(text);
      RC_ASSERT(parsed && *parsed == value);
    }
  });
}

// A merge patch has no way to set a field to null.
TEST(Properties, ADifferenceAppliedGivesTheOtherObject) {
  ExpectAlways([] {
    Json from = AnyObject(3, false);
    const Json to = AnyObject(3, false);
    RC_LOG(WriteJson(from) + " to " + WriteJson(to));
    ApplyMergePatch(from, MergeDiff(from, to));
    RC_ASSERT(from == to && MergeDiff(from, to).empty());
  });
}

TEST(Properties, AShellReadsQuotedWordsAsTheyWere) {
  ExpectAlways([] {
    std::string script = "printf '<%s>'";
    std::string expected;
    for (int count = 0; count < 20; ++count) {
      const std::string word = AnyText();
      script += " " + ShellQuote(word);
      expected += "<" + word + ">";
    }
    RC_ASSERT(OutputOf(script) == expected);
  });
}

}  // namespace
}  // namespace heliostat
