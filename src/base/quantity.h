#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace heliostat {

// A Kubernetes resource quantity, such as 500m, 1.5Gi or 1e3. Exact to a thousandth; finer values
// round up, and sums stop at the largest int64.
class Quantity {
 public:
  Quantity() = default;
  // Refuses a negative quantity, which no resource can have.
  static std::optional<Quantity> Parse(std::string_view text);

  bool is_zero() const { return thousandths_ == 0; }
  int64_t RoundUp() const;
  double ToDouble() const;
  // The form that Kubernetes stores: whole digits with the largest suffix that fits.
  std::string Canonical() const;

  Quantity& operator+=(Quantity other);
  Quantity operator*(int64_t factor) const;
  bool operator<(Quantity other) const { return thousandths_ < other.thousandths_; }

 private:
  Quantity(__int128 thousandths, bool binary);

  __int128 thousandths_ = 0;
  bool binary_ = false;  // Written with Ki, Mi and so on.
};

// Rounded for a person: "512 B", "80 MiB", "1.6 GiB".
std::string FormatBytes(int64_t count);

}  // namespace heliostat
