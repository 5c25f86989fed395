#include "cli/output/csv.h"

#include <string_view>

#include "base/format.h"

namespace heliostat {
namespace {

std::string CsvField(std::string cell) {
  if (cell.find_first_of("=+-@\t\r") == 0 && !ParseDouble(cell)) cell.insert(0, "'");
  if (cell.find_first_of(",;\"\r\n\t") == std::string::npos) return cell;
  return Format("\"{}\"", Join(Split(cell, '"'), "\"\""));
}

}  // namespace

std::string ToCsv(const std::vector<Strings>& rows) {
  std::string text;
  for (Strings row : rows) {
    for (std::string& cell : row) cell = CsvField(ToValidUtf8(cell));
    text += Join(row, ",") + "\r\n";
  }
  return text;
}

}  // namespace heliostat
