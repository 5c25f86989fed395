// Headers that nearly every file needs, compiled once.
#pragma once

#include <algorithm>
#include <chrono>
#include <coroutine>
#include <expected>
#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <boost/json/value.hpp>
#include <fmt/core.h>
