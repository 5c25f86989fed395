#pragma once

#include <functional>
#include <map>
#include <string>

#include "net/http/server.h"

namespace heliostat {

// A browser sends no token when it saves a file. So the page first asks, with its token, for a
// secret address that works once.
class Downloads {
 public:
  static constexpr std::string_view kPath = "/downloads/";
  // Returns the piece of the file at an offset, or "" at its end.
  using Reader = std::function<Async<std::string>(int64_t offset)>;

  explicit Downloads(EventLoop& loop) : loop_(loop) {}

  // Returns the address, relative to the page's.
  Result<std::string> Offer(std::string file_name, Reader read);
  Task<> Send(Exchange& exchange, std::string path);

 private:
  struct Offered {
    std::string file_name;
    Reader read;
    Time expiry;
  };

  void DropExpired();

  EventLoop& loop_;
  std::map<std::string, Offered> offers_;  // By the hash of the path.
};

}  // namespace heliostat
