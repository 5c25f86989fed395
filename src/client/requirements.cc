#include "client/requirements.h"

#include <bit>
#include <set>

#include <boost/locale/encoding_utf.hpp>

#include "base/encoding.h"

namespace heliostat {
namespace {

constexpr size_t kLargestRequirements = size_t{1} << 20U;
constexpr size_t kMostRequirementFiles = 100;

// pip reads UTF-16, which is what PowerShell makes of `pip freeze > requirements.txt`.
std::string DecodeRequirements(const std::string& bytes) {
  const bool is_big_endian = bytes.starts_with("\xFE\xFF");
  if (!is_big_endian && !bytes.starts_with("\xFF\xFE"))
    return std::string(WithoutByteOrderMark(bytes));
  std::u16string units;
  for (size_t at = 2; at + 1 < bytes.size(); at += 2) {
    const auto unit = static_cast<char16_t>(FromBigEndian(bytes.substr(at, 2)));
    units += is_big_endian ? unit : std::byteswap(unit);
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

// Returns the value of an option such as "-r FILE", "-rFILE" or "--requirement=FILE".
std::optional<std::string_view> OptionValue(std::string_view line, std::string_view short_name,
                                            std::string_view long_name) {
  if (!line.starts_with(short_name) && !line.starts_with(long_name)) return std::nullopt;
  line.remove_prefix(line.starts_with(long_name) ? long_name.size() : short_name.size());
  return Trim(line.starts_with('=') ? line.substr(1) : line);
}

// A value with a variable may name the working dir on the cluster.
bool IsLocalFile(std::string_view location) {
  return !location.contains("://") && !location.contains("${");
}

bool NeedsLocalFile(std::string_view line) {
  const auto value = OptionValue(line, "-e", "--editable").or_else([&] {
    return OptionValue(line, "-c", "--constraint");
  });
  return value ? IsLocalFile(*value) && !value->starts_with('/') : line.starts_with('.');
}

Result<> AddRequirements(const Path& file, std::set<Path>& files, Strings& lines) {
  if (!files.insert(file.lexically_normal()).second) return {};
  if (files.size() > kMostRequirementFiles)
    return Fail(Code::kInvalid, "`-r` leads to more than {} files", kMostRequirementFiles);
  TRY_ASSIGN(const std::string bytes, ReadFile(file, kLargestRequirements + 1));
  if (bytes.size() > kLargestRequirements)
    return Fail(Code::kInvalid, "{} is over 1 MiB", file.native());
  std::string text = DecodeRequirements(bytes);
  if (text.contains('\0')) return Fail(Code::kInvalid, "{} is not UTF-8 text", file.native());
  if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');

  std::string joined;
  int64_t number = 0;
  for (const std::string& part : Split(text + "\n", '\n')) {
    ++number;
    const std::string commented = " " + part;
    joined += Trim(Cut(Cut(commented, " #").before, "\t#").before);
    if (joined.ends_with('\\')) {
      joined.back() = ' ';
      continue;
    }
    const std::string line = Join(Words(std::exchange(joined, "")), " ");
    if (const auto other = OptionValue(line, "-r", "--requirement"); other && IsLocalFile(*other)) {
      TRY(AddRequirements(file.parent_path() / *other, files, lines));
    } else if (NeedsLocalFile(line)) {
      return Fail(Code::kInvalid,
                  "{}:{}: \"{}\" needs a local path, which pip cannot see from the cluster; ship "
                  "your own code with --working-dir, and pin versions in this file",
                  file.native(), number, line);
    } else if (!line.empty()) {
      lines.push_back(ToValidUtf8(line));
    }
  }
  return {};
}

}  // namespace

Result<Strings> ReadRequirements(const Path& file) {
  if (file.extension() == ".toml" || file.extension() == ".lock")
    return Fail(Code::kInvalid,
                "{} is not a requirements file; for a uv project, start the command with `uv run`",
                file.native());
  std::set<Path> files;
  Strings lines;
  TRY(AddRequirements(file, files, lines));
  return lines;
}

}  // namespace heliostat
