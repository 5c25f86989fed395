#include "submit/submit_options.h"

#include <algorithm>
#include <array>

#include "base/encoding.h"
#include "base/json/text.h"
#include "base/yaml/reader.h"
#include "code/shipper.h"

namespace heliostat {
namespace {

struct FlagSpec {
  std::string_view name;
  std::string_view value;  // Empty for a switch.
  std::string_view help;   // Empty for flags that are accepted only for compatibility.
};

constexpr auto kFlags = std::to_array<FlagSpec>({
    {"address", "URL",
     "Ray's dashboard (or set RAY_API_SERVER_ADDRESS, RAY_DASHBOARD_ADDRESS or RAY_ADDRESS)"},
    {"submission-id", "ID",
     "The job's id; if Ray has that job, follow it (or set RAY_JOB_SUBMISSION_ID)"},
    {"runtime-env", "FILE", "The runtime env, as YAML"},
    {"runtime-env-json", "JSON", "The runtime env, as JSON"},
    {"working-dir", "DIR|URI",
     "Ship this folder, or use this URI, as the runtime env's working_dir"},
    {"metadata-json", "JSON", "Store these keys and values with the job"},
    {"entrypoint-num-cpus", "N", "Reserve this many CPUs for the driver"},
    {"entrypoint-num-gpus", "N", "Reserve this many GPUs for the driver"},
    {"entrypoint-memory", "BYTES", "Reserve this much memory for the driver"},
    {"entrypoint-resources", "JSON", "Reserve these custom resources for the driver"},
    {"entrypoint-label-selector", "JSON", "Run the driver on a node with these labels"},
    {"no-wait", "", "Submit the job, print its id and exit"},
    {"log-only", "",
     "Do not submit: wait for the job, print its log, and exit with 0 however it ends"},
    {"headers", "JSON", "Add these headers to every request (or set RAY_JOB_HEADERS)"},
    {"verify", "BOOL|PATH", "Whether to verify the server's certificate, or the CA bundle to use"},
    {"connect-timeout", "TIME", "Wait this long for the dashboard's first answer (default 30s)"},
    {"job-id", "ID", ""},
    {"log-style", "STYLE", ""},
    {"log-color", "WHEN", ""},
    {"verbose", "", ""},
});

struct Arguments {
  StringMap flags;
  Strings command;
};

// The command starts after `--`, or at the first word that is not a flag.
Result<Arguments> Separate(const Strings& words) {
  Arguments arguments;
  auto word = words.begin();
  for (; word != words.end() && word->starts_with('-') && *word != "--"; ++word) {
    const Halves halves = Cut(
        *word == "-v" ? "verbose" : std::string_view(*word).substr(word->starts_with("--") ? 2 : 1),
        "=");
    const auto* spec = std::ranges::find(kFlags, halves.before, &FlagSpec::name);
    if (spec == kFlags.end()) {
      Strings names;
      for (const FlagSpec& known : kFlags) names.emplace_back(known.name);
      const std::optional<std::string> meant = ClosestMatch(halves.before, names);
      return Fail(Code::kInvalid, "there is no flag --{}{}", halves.before,
                  meant ? Format("; did you mean --{}?", *meant) : "");
    }
    if (spec->value.empty() && halves.found)
      return Fail(Code::kInvalid, "--{} takes no value", spec->name);
    const bool takes_next = !spec->value.empty() && !halves.found;
    if (takes_next && word + 1 == words.end())
      return Fail(Code::kInvalid, "--{} needs a value", spec->name);
    arguments.flags[std::string(spec->name)] = takes_next ? *++word : halves.after;
  }
  arguments.command.assign(word != words.end() && *word == "--" ? word + 1 : word, words.end());
  return arguments;
}

std::string FirstOf(std::initializer_list<std::string> choices) {
  const auto* given =
      std::ranges::find_if(choices, [](const std::string& choice) { return !choice.empty(); });
  return given == choices.end() ? "" : *given;
}

// Errors never quote `text`, because it may hold secrets.
Result<Json> ParseMapping(std::string_view flag, const std::string& text) {
  if (text.empty()) return JsonObject();
  TRY_ASSIGN(Json value, Within(Format("--{}", flag), ParseJson(text)));
  if (!value.is_object()) return Fail(Code::kInvalid, "--{} must be a JSON object", flag);
  return value;
}

Result<Json> ReadRuntimeEnv(const StringMap& flags) {
  TRY_ASSIGN(Json env, ParseMapping("runtime-env-json", Lookup(flags, "runtime-env-json")));
  if (const std::string file = Lookup(flags, "runtime-env"); !file.empty()) {
    if (flags.contains("runtime-env-json"))
      return Fail(Code::kInvalid, "give --runtime-env or --runtime-env-json, not both");
    TRY_ASSIGN(YamlDocument document, ReadYamlMapping(file));
    env = std::move(document.value);
  }
  if (flags.contains("working-dir")) At(env, {"working_dir"}) = Lookup(flags, "working-dir");
  TRY(InlinePackageFiles(env));
  return env;
}

Result<Json> BuildRequest(Arguments arguments, const std::string& job_id, bool as_kuberay) {
  if (arguments.command.empty()) return Fail(Code::kInvalid, "give the command to run after `--`");
  // One word is a shell command. Several are a program and its arguments.
  const bool is_quoted = !as_kuberay && arguments.command.size() > 1;
  const std::string entrypoint =
      is_quoted ? ShellJoin(arguments.command) : Join(arguments.command, " ");
  if (ToValidUtf8(entrypoint) != entrypoint)
    return Fail(Code::kInvalid, "the command is not UTF-8, so Ray cannot be given it unchanged");
  JsonObject request{{"entrypoint", entrypoint}, {"submission_id", job_id}};
  TRY_ASSIGN(request["runtime_env"], ReadRuntimeEnv(arguments.flags));
  for (const auto& [flag, text] : arguments.flags) {
    std::string field = flag == "metadata-json" ? "metadata" : flag;
    std::ranges::replace(field, '-', '_');
    if (flag == "metadata-json" || flag == "entrypoint-resources" ||
        flag == "entrypoint-label-selector") {
      TRY_ASSIGN(request[field], ParseMapping(flag, text));
    } else if (flag.starts_with("entrypoint-")) {
      const double amount = ParseDouble(text).value_or(-1);
      if (!(amount >= 0 && amount < 1e18))
        return Fail(Code::kInvalid, "--{} must be a number, not \"{}\"", flag, text);
      request[field] =
          flag == "entrypoint-memory" ? Json(static_cast<int64_t>(amount)) : Json(amount);
    }
  }
  return request;
}

// Returns the dashboard's default URL for a Ray Client or GCS address, or for "auto" or no address.
Result<Url> DefaultDashboardOf(std::string_view head) {
  const std::string_view host = head.starts_with("ray://") ? Cut(head, "://").after : head;
  TRY_ASSIGN(Url url, Url::Parse(host.empty() || host == "auto" ? "127.0.0.1" : host));
  url.port = 8265;
  return url;
}

Result<Url> ReadAddress(const StringMap& flags, const StringMap& environment) {
  const std::string given =
      FirstOf({Lookup(flags, "address"), Lookup(environment, "RAY_API_SERVER_ADDRESS"),
               Lookup(environment, "RAY_DASHBOARD_ADDRESS")});
  const std::string text = FirstOf({given, Lookup(environment, "RAY_ADDRESS")});
  const bool is_dashboard =
      text != "auto" && !text.starts_with("ray://") && (!given.empty() || text.contains("://"));
  return Within(given.empty() ? "RAY_ADDRESS" : "the address",
                is_dashboard ? Url::Parse(text) : DefaultDashboardOf(text));
}

Result<TlsOptions> ReadVerification(const std::string& choice) {
  const std::string word = Lower(choice);
  if (word.empty() || word == "true" || word == "1") return TlsOptions();
  if (word == "false" || word == "0") return TlsOptions{.insecure = true};
  if (IsDirectory(choice)) return TlsOptions{.authority_folder = choice};
  TRY_ASSIGN(std::string authorities, Within("--verify", ReadFile(choice)));
  return TlsOptions{.authorities = std::move(authorities)};
}

Result<Headers> ReadHeaders(const StringMap& flags, const StringMap& environment) {
  Headers headers;
  std::string token = Lookup(environment, "RAY_AUTH_TOKEN");
  const std::string file = Lookup(environment, "RAY_AUTH_TOKEN_PATH");
  if (token.empty() && !file.empty()) {
    TRY_ASSIGN(token, Within("RAY_AUTH_TOKEN_PATH", ReadFile(file)));
  } else if (token.empty() && Lower(Lookup(environment, "RAY_AUTH_MODE")) != "disabled") {
    token = ReadFile(Lookup(environment, "HOME") + "/.ray/auth_token").value_or("");
  }
  if (!Trim(token).empty()) headers.Set("X-Ray-Authorization", Format("Bearer {}", Trim(token)));
  TRY_ASSIGN(const Json own,
             ParseMapping("headers", FirstOf({Lookup(flags, "headers"),
                                              Lookup(environment, "RAY_JOB_HEADERS")})));
  for (const auto& [name, value] : JsonView(own).Fields())
    headers.Set(std::string(name), value.ScalarText());
  TRY(Within("--headers", Serialize({.target = "/", .headers = headers})));
  return headers;
}

}  // namespace

Usage SubmitOptions::Describe(std::string_view program) {
  Usage usage{.command = std::string(program),
              .arguments = "-- COMMAND...",
              .summary = "Run a command on any Ray cluster, as `ray job submit` does",
              .footer = "The token comes from RAY_AUTH_TOKEN or RAY_AUTH_TOKEN_PATH.",
              .example = Format("{} --address http://head:8265 --working-dir . -- python train.py",
                                program)};
  for (const FlagSpec& flag : kFlags) {
    if (flag.help.empty()) continue;
    usage.parameters.push_back(
        {{Format("--{}", flag.name)}, std::string(flag.value), std::string(flag.help)});
  }
  return usage;
}

Result<SubmitOptions> SubmitOptions::Parse(const Strings& words, const StringMap& environment,
                                           bool as_kuberay) {
  TRY_ASSIGN(const Arguments arguments, Separate(words));
  const StringMap& flags = arguments.flags;
  SubmitOptions options{.job_id = FirstOf({Lookup(flags, "submission-id"), Lookup(flags, "job-id"),
                                           Lookup(environment, "RAY_JOB_SUBMISSION_ID")}),
                        .wait = !flags.contains("no-wait"),
                        .as_kuberay = as_kuberay};
  TRY_ASSIGN(options.address, ReadAddress(flags, environment));
  TRY_ASSIGN(options.tls, ReadVerification(Lookup(flags, "verify")));
  TRY_ASSIGN(options.headers, ReadHeaders(flags, environment));
  if (!options.address.credentials.empty())
    options.headers.Set("Authorization", "Basic " + Base64(options.address.credentials));

  const bool log_only = flags.contains("log-only");
  const std::optional<Duration> connect_timeout =
      ParseDuration(FirstOf({Lookup(flags, "connect-timeout"), log_only ? "8760h" : "30s"}));
  if (!connect_timeout) return Fail(Code::kInvalid, "--connect-timeout must be a time such as 90s");
  options.connect_timeout = *connect_timeout;
  if (options.job_id.empty()) {
    // With a generated id, each retry of a submitter pod would start the job again.
    if (log_only || as_kuberay)
      return Fail(Code::kInvalid, "give --submission-id or RAY_JOB_SUBMISSION_ID");
    options.job_id = "raysubmit_" + Hex(RandomBytes(8));
  }
  if (log_only) return options;
  TRY_ASSIGN(options.request, BuildRequest(arguments, options.job_id, as_kuberay));
  return options;
}

}  // namespace heliostat
