#include <gmock/gmock.h>

#include "base/json/text.h"
#include "base/testing.h"
#include "base/yaml/reader.h"
#include "base/yaml/writer.h"

namespace heliostat {
namespace {

using ::testing::EndsWith;

// The documents as JSON with a space between them, or the error.
std::string Read(std::string_view text) {
  const auto documents = ReadYaml(text);
  if (!documents) {
    const auto& [position, message] = documents.error();
    return Format("{}:{}: {}", position.line, position.column, message);
  }
  Strings all;
  for (const YamlDocument& document : *documents) all.push_back(WriteJson(document.value));
  return Join(all, " ");
}

std::string Where(std::string_view text, std::string_view path) {
  const Position position = ReadYaml(text).value().back().source.Locate(Words(path));
  return Format("{}:{}", position.line, position.column);
}

void ExpectReadings(const StringMap& table) {
  for (const auto& [text, expected] : table) EXPECT_EQ(Read(text), expected) << text;
}

TEST(ReadYaml, ScalarsMeanWhatTheyMeanToKubectl) {
  const StringMap meanings = {
      {"true", "yes Yes YES y Y on true True"},
      {"false", "no NO n N off Off false"},
      {"null", "~ null Null NULL"},
      {"493", "0755 0o755 0x1ED 0b111101101 +493 4_93"},
      {"-8", "-8 -010 -0x8 -08"},
      {"1000", "1e3 1E3 1e+3 1_000"},
      {"0.5", ".5 +.5 0.50 5e-1"},
      {"2.0", "2.0 2."},
      {"9007199254740993", "9007199254740993"},
      {"-9223372036854775808", "-9223372036854775808"},
      {"18446744073709551615", "18446744073709551615 0xFFFFFFFFFFFFFFFF"},
  };
  for (const auto& [json, spellings] : meanings) {
    for (const std::string& text : Words(spellings)) {
      EXPECT_EQ(Read("- " + text), "[" + json + "]") << text;
    }
  }
}

TEST(ReadYaml, LookalikesStayText) {
  for (const std::string& text : Words("2024-01-02 2024-01-02T03:04:05Z 12:30 2.54.0 500m 4Gi yEs "
                                       "nULL 0x 0x-1 1e 1e999 --1 _1 . inf nan")) {
    EXPECT_EQ(Read("- " + text), "[\"" + text + "\"]");
  }
}

TEST(ReadYaml, QuotesAndTagsDecideTheType) {
  ExpectReadings({
      {R"(['yes', "0755", '', "null"])", R"(["yes","0755","","null"])"},
      {"[!!str 12, !!int '12', !!binary aGk=]", R"(["12",12,"hi"])"},
      {"a: |\n  12\nb: >-\n  x\n  y\nc:", R"({"a":"12\n","b":"x y","c":null})"},
      {"{1: a, on: b, 0x10: c}", R"({"1":"a","true":"b","16":"c"})"},
  });
}

TEST(ReadYaml, FollowsAnchorsAndMergeKeys) {
  ExpectReadings({
      {"[&a {k: 1}, *a]", R"([{"k":1},{"k":1}])"},
      {"[&a 1, &a 2, *a]", "[1,2,2]"},
      {"[&a {k: 1, j: 1}, {<<: *a, k: 2}]", R"([{"k":1,"j":1},{"k":2,"j":1}])"},
      {"<<: [{k: 1}, {k: 2, j: 2}]", R"({"k":1,"j":2})"},
      {"'<<': {k: 1}", R"({"<<":{"k":1}})"},
  });
}

TEST(ReadYaml, TakesFilesAsEditorsLeaveThem) {
  ExpectReadings({
      {"", ""},
      {"\uFEFF", ""},
      {"# nothing\n", ""},
      {"\uFEFFa: 1", R"({"a":1})"},
      {"a: |\r\n  x\r\n  y\r\nb: 1\r\n", R"({"a":"x\ny\n","b":1})"},
      {"---\n---\na: 1\n---\n# gap\n---\nb: 2\n...\n---\n", R"({"a":1} {"b":2})"},
  });
}

TEST(ReadYaml, ReadsJsonAsJson) {
  const std::string long_key = "{\"" + Repeated("k", 2000) + "\":1}";
  ExpectReadings({
      {"{\n\t\"a\": [1.0, \"yes\", null]\n}\n", R"({"a":[1.0,"yes",null]})"},
      {R"({"a":"\ud83d\ude00\/"})", "{\"a\":\"\U0001F600/\"}"},
      {"{\"a\":\"x\u0085y\"}", "{\"a\":\"x\u0085y\"}"},
      {R"({"a":1}{"b":2})", R"({"a":1} {"b":2})"},
      {long_key, long_key},
  });
}

TEST(ReadYaml, SaysWhatIsWrongAndWhere) {
  ExpectReadings({
      {"a: 1\nb: 2\na: 3", "3:1: the key \"a\" is repeated"},
      {R"({"a": 1, "a": 2})", "1:10: the key \"a\" is repeated"},
      {"a: *b", "1:4: no anchor &b comes before this alias"},
      {"a: &a [*a]", "1:8: no anchor &a comes before this alias"},
      {"a: &a 1\n---\nb: *a", "3:4: no anchor &a comes before this alias"},
      {"<<: 1", "1:5: << takes a mapping or a list of mappings"},
      {"a: .inf", "1:4: .inf is not a number that JSON can hold; quote it"},
      {"a: !!binary '?'", "1:4: this !!binary value is not base64"},
      {"a: {{ b }}", "1:5: a key must be text (is this a template whose {{ }} was not filled in?)"},
      {"a: b: c", "1:5: mapping values are not allowed in this context"},
      {"a: 1\nb: \xFF", "2:4: this is not UTF-8 text: invalid leading UTF-8 octet"},
      {"a:\n\tb: 1", "2:1: this line is indented with a tab; use spaces"},
  });
}

TEST(ReadYaml, RefusesMoreThan16MiB) {
  std::string text = "a: 1" + std::string(kMaxYamlBytes - 4, '\n');
  EXPECT_EQ(Read(text), R"({"a":1})");
  text += '\n';
  EXPECT_EQ(Read(text), "1:1: larger than 16 MiB");
}

TEST(ReadYaml, RefusesNestingPast200) {
  const auto lists = [](size_t depth) { return Repeated("[", depth) + Repeated("]", depth); };
  constexpr const char* kTooDeep = "nested more than 200 levels deep";
  EXPECT_EQ(Read(lists(200)), lists(200));
  EXPECT_EQ(Read(lists(201)), "1:201: nested more than 200 levels deep");
  EXPECT_THAT(Read(Repeated("[", 1'000'000)), EndsWith(kTooDeep));
  EXPECT_THAT(Read(Repeated("{\"a\":", 201) + "1" + Repeated("}", 201)), EndsWith(kTooDeep));
  EXPECT_THAT(Read("- &a " + lists(199) + "\n- [*a]"), EndsWith(kTooDeep));
}

TEST(ReadYaml, RefusesAnAliasBomb) {
  std::string text = "a0: &a0 [lol]\n";
  for (int level = 1; level < 30; ++level) {
    text += Format("a{0}: &a{0} [{1}]\n", level, Repeated(Format("*a{},", level - 1), 9));
  }
  EXPECT_THAT(Read(text), EndsWith("anchors and aliases expand to more than 16 MiB"));
}

TEST(SourceMap, PointsAtTheFieldOrTheNearestAroundIt) {
  constexpr std::string_view kText =
      "first: &f {k: 1}\n---\nspec:\n  list:\n  - a\n  - {deep: &d {k: 1}}\n  copy: *d\n";
  EXPECT_EQ(Where(kText, ""), "3:1");
  EXPECT_EQ(Where(kText, "spec list 0"), "5:5");
  EXPECT_EQ(Where(kText, "spec list 1 deep"), "6:6");
  EXPECT_EQ(Where(kText, "spec list 7 absent"), "4:3");
  EXPECT_EQ(Where(kText, "spec copy k"), "7:3");
  EXPECT_EQ(Where("\uFEFFa:\r\n  b: 1\r\n", "a b"), "2:3");
  EXPECT_EQ(Where("{\n  \"a\": {\"b\": 1}}", "a b"), "2:9");
}

TEST(WriteYaml, WritesBlocksAndQuotesOnlyWhatWouldChange) {
  constexpr std::string_view kText = R"(name: plain text
looks:
- "yes"
- "0755"
- "2024-01-02"
- ""
values:
- 1.0
- true
- null
- {}
script: |
  one
  two
)";
  EXPECT_EQ(WriteYaml(FromYaml(kText)), kText);
}

TEST(WriteYaml, AnyTextSurvivesAsKeyAndValue) {
  Strings pieces = Words("a no 1 e3 ~ << = - --- ... # : ' \" \\ * & ! | { [ % .inf é \U0001F600");
  pieces.insert(pieces.end(), {"", " ", "\t", "\n", "\r", "\x7F", "\u0085", "\u00A0", "\u2028",
                               "\uFEFF", std::string(1, '\0'), Repeated("long ", 300)});
  for (const std::string& first : pieces) {
    for (const std::string& second : pieces) {
      for (const std::string& text : {first + second, first + second + first}) {
        const Json value = JsonObject{{text, JsonArray{Json(text), Json(text)}}};
        ASSERT_EQ(Read(WriteYaml(value)), WriteJson(value));
      }
    }
  }
}

TEST(WriteYaml, NumbersSurvive) {
  constexpr std::string_view kJson = "[0,-1,0.1,100000.0,1e-07,1e+300,18446744073709551615]";
  EXPECT_EQ(Read(WriteYaml(ParseJson(kJson).value())), kJson);
}

}  // namespace
}  // namespace heliostat
