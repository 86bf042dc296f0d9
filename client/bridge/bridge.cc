#include "client/bridge/bridge.h"

#include <httplib.h>

#include <atomic>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/bridge/origin_guard.h"
#include "client/bridge/page_files.h"
#include "client/bridge/secret_path.h"
#include "client/bridge/viewed_world.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "server/process/listen_address.h"

namespace airlane {
namespace {

// Each connection that is kept alive holds one, and a browser opens six.
constexpr size_t kThreads = 32;

constexpr const char* kText = "text/plain; charset=utf-8";

std::string SetupJson(const std::string& title,
                      const std::vector<std::string>& target, bool is_live,
                      const BridgeOptions& options) {
  return nlohmann::json{{"title", title},
                        {"target", target},
                        {"live", is_live},
                        {"editable", options.allow_edits},
                        {"demo", options.demo != nullptr}}
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

const char* TypeOf(std::string_view file) {
  if (file.ends_with(".html")) return "text/html; charset=utf-8";
  if (file.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (file.ends_with(".css")) return "text/css; charset=utf-8";
  if (file.ends_with(".svg")) return "image/svg+xml";
  return kText;
}

// From a provider, which the library does not compress: Brotli would take
// longer than sending does.
void SendFile(const PageFile& file, httplib::Response& response) {
  response.set_content_provider(
      file.bytes.size(), TypeOf(file.name),
      [file](size_t offset, size_t length, httplib::DataSink& sink) {
        return offset < file.bytes.size() &&
               sink.write(file.bytes.data() + offset,
                          std::min(length, file.bytes.size() - offset));
      });
}

// As in gRPC-Web, a call that fails is still an HTTP success. Its code goes in
// a header, and its message in the body.
void SendOutcome(const absl::StatusOr<std::string>& outcome,
                 httplib::Response& response) {
  response.set_header("grpc-status",
                      std::to_string(outcome.status().raw_code()));
  response.set_content(
      outcome.ok() ? *outcome : std::string(outcome.status().message()),
      "application/octet-stream");
}

template <typename Request>
absl::StatusOr<std::string> Forward(const ViewedWorld& world,
                                    const std::string& body) {
  Request request;
  if (!request.ParseFromString(body)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the body is no ", request.GetTypeName()));
  }
  AIRLANE_ASSIGN_OR_RETURN(const auto response, world.Call(request));
  return response.SerializeAsString();
}

void Configure(httplib::Server& http) {
  http.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  // Its default would let a second viewer share the port.
  http.set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  });
  http.set_tcp_nodelay(true);
  http.set_keep_alive_max_count(1000);
  http.set_keep_alive_timeout(1);
  http.set_payload_max_length(limits::kMessageBytes);
  http.set_default_headers({{"Cache-Control", "no-store"},
                            {"Content-Security-Policy",
                             "default-src 'self'; frame-ancestors 'none'"},
                            {"Cross-Origin-Resource-Policy", "same-origin"},
                            {"Referrer-Policy", "same-origin"},
                            {"X-Content-Type-Options", "nosniff"}});
}

}  // namespace

struct Bridge::Parts {
  // Takes the path within the secret folder.
  using Handler = std::function<void(
      const std::string& path, const httplib::Request&, httplib::Response&)>;

  // It checks in each handler, once the body has been read. A body that was
  // left unread would be taken for the next request, with headers of its own.
  httplib::Server::Handler Guarded(Handler handler) const {
    return [this, handle = std::move(handler)](const httplib::Request& request,
                                               httplib::Response& response) {
      const std::string origin = request.get_header_value("Origin");
      const std::optional<std::string> path = secret.Strip(request.path);
      if (path && guard.Admits(request.get_header_value("Host"),
                               request.has_header("Origin")
                                   ? std::optional<absl::string_view>(origin)
                                   : std::nullopt)) {
        handle(*path, request, response);
        return;
      }
      response.status = 403;
      response.set_content(
          absl::StrCat(path ? "foreign Host or Origin"
                            : "the secret is missing or wrong",
                       "; open the whole address that the viewer printed\n"),
          kText);
    };
  }

  void Get(const std::string& path, httplib::Response& response) const {
    if (path == "setup") {
      response.set_content(setup, "application/json");
      return;
    }
    for (const PageFile& file : PageFiles()) {
      if (file.name == (path.empty() ? "index.html" : path)) {
        SendFile(file, response);
        return;
      }
    }
    response.status = 404;
  }

  template <typename Request>
  absl::StatusOr<std::string> Edit(const std::string& body) const {
    if (options.allow_edits) return Forward<Request>(world, body);
    return absl::PermissionDeniedError(
        "this world is read-only; start the viewer with --allow-edits");
  }

  absl::StatusOr<std::string> Post(const std::string& path,
                                   const std::string& body) const {
    if (path == "rpc/Inspect") {
      return Forward<v1::InspectRequest>(world, body);
    }
    if (path == "rpc/FindPath") {
      return Forward<v1::FindPathRequest>(world, body);
    }
    if (path == "rpc/Query") return Forward<v1::QueryRequest>(world, body);
    if (path == "rpc/ListObstacles") {
      return Forward<v1::ListObstaclesRequest>(world, body);
    }
    if (path == "rpc/UpdateWorld") return Edit<v1::UpdateWorldRequest>(body);
    if (path == "rpc/RedirectAgent") {
      return Edit<v1::RedirectAgentRequest>(body);
    }
    if (path == "demo" && options.demo) return options.demo(body);
    return absl::UnimplementedError("the viewer has no such call");
  }

  void Route() {
    Configure(http);
    http.Get(".*", Guarded([this](const auto& path, const auto& /*request*/,
                                  auto& response) { Get(path, response); }));
    http.Post(".*", Guarded([this](const auto& path, const auto& request,
                                   auto& response) {
                SendOutcome(Post(path, request.body), response);
              }));
    const auto refuse =
        Guarded([](const auto& /*path*/, const auto& /*request*/,
                   auto& response) { response.status = 405; });
    http.Options(".*", refuse)
        .Put(".*", refuse)
        .Patch(".*", refuse)
        .Delete(".*", refuse);
  }

  const ViewedWorld world;
  const std::string setup;
  const BridgeOptions options;
  const OriginGuard guard;
  SecretPath secret{};
  std::string url{};
  httplib::Server http{};
  std::atomic<bool> ended = false;
  std::jthread listener{};
};

bool Bridge::HasPage() { return !PageFiles().empty(); }

Bridge::Started Bridge::ToMap(const Runtime& runtime, const std::string& world,
                              const std::string& file, BridgeOptions options) {
  options.allow_edits = true;
  std::string setup = SetupJson(std::filesystem::path(file).filename(),
                                {"--map", file}, /*is_live=*/false, options);
  return Start(ViewedWorld(runtime, world), std::move(setup),
               std::move(options));
}

Bridge::Started Bridge::ToWorld(const Client& client, const std::string& world,
                                BridgeOptions options) {
  ViewedWorld viewed(client, world);
  v1::InspectRequest probe;
  probe.mutable_outline();
  AIRLANE_RETURN_IF_ERROR(viewed.Call(std::move(probe)).status());
  std::string setup =
      SetupJson(world, {"--world", world, "--server", client.address()},
                /*is_live=*/true, options);
  return Start(std::move(viewed), std::move(setup), std::move(options));
}

Bridge::Started Bridge::Start(ViewedWorld world, std::string setup,
                              BridgeOptions options) {
  if (!HasPage()) {
    return absl::FailedPreconditionError(
        "this program was built without the viewer's page, which needs "
        "Node.js; `./run build` installs it");
  }
  AIRLANE_ASSIGN_OR_RETURN(
      ListenAddress address,
      InContext("--listen", CheckListenAddress(options.listen)));
  std::unique_ptr<Parts> parts(new Parts{std::move(world), std::move(setup),
                                         std::move(options),
                                         OriginGuard(address.host)});
  if (!address.is_loopback && !parts->options.allow_unauthenticated) {
    AIRLANE_ASSIGN_OR_RETURN(parts->secret, SecretPath::Random());
  }
  parts->Route();
  const std::string host = address.bare_host();
  if (address.port == 0) {
    address.port = parts->http.bind_to_any_port(host);
  } else if (!parts->http.bind_to_port(host, address.port)) {
    address.port = -1;
  }
  if (address.port < 0) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", parts->options.listen));
  }
  if (parts->guard.listens_everywhere()) address.host = "localhost";
  parts->url =
      absl::StrCat("http://", address.ToString(), parts->secret.folder());
  parts->listener = std::jthread([&started = *parts] {
    started.http.listen_after_bind();
    started.ended = true;
  });
  // Until then, stop() would do nothing.
  while (!parts->http.is_running() && !parts->ended) std::this_thread::yield();
  return std::unique_ptr<Bridge>(new Bridge(std::move(parts)));
}

Bridge::Bridge(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Bridge::~Bridge() { parts_->http.stop(); }

const std::string& Bridge::url() const { return parts_->url; }

}  // namespace airlane
