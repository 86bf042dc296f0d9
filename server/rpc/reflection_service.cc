#include <google/protobuf/descriptor.pb.h>

#include <algorithm>

#include "grpc/health/v1/health.pb.h"
#include "grpc/reflection/v1alpha/reflection.grpc.pb.h"
#include "server/rpc/services.h"

namespace airlane {
namespace {

namespace reflection = grpc::reflection::v1alpha;
using google::protobuf::DescriptorPool;
using google::protobuf::FileDescriptor;
using Request = reflection::ServerReflectionRequest;
using Response = reflection::ServerReflectionResponse;

// The file comes first, and then all that it imports.
void AddFile(const FileDescriptor* file,
             std::vector<const FileDescriptor*>& added, Response& response) {
  if (std::count(added.begin(), added.end(), file) > 0) return;
  added.push_back(file);
  google::protobuf::FileDescriptorProto message;
  file->CopyTo(&message);
  response.mutable_file_descriptor_response()->add_file_descriptor_proto(
      message.SerializeAsString());
  for (int i = 0; i < file->dependency_count(); ++i) {
    AddFile(file->dependency(i), added, response);
  }
}

class ReflectionService final : public reflection::ServerReflection::Service {
 public:
  ReflectionService(std::vector<std::string> services, const Dependencies& deps)
      : services_(std::move(services)),
        method_(deps, "ServerReflectionInfo", Role::kQuery) {
    services_.emplace_back(reflection::ServerReflection::service_full_name());
    services_.push_back(grpc::health::v1::HealthCheckRequest::descriptor()
                            ->file()
                            ->service(0)
                            ->full_name());
  }

  grpc::Status ServerReflectionInfo(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<Response, Request>* stream) override {
    return method_.Handle(*context, [&](const Caller&) {
      for (Request request;
           stream->Read(&request) && stream->Write(Answer(request));) {
      }
      return absl::OkStatus();
    });
  }

 private:
  Response Answer(const Request& request) const {
    const DescriptorPool& pool = *DescriptorPool::generated_pool();
    Response response;
    response.set_valid_host(request.host());
    *response.mutable_original_request() = request;
    const FileDescriptor* file =
        request.has_file_by_filename()
            ? pool.FindFileByName(request.file_by_filename())
            : pool.FindFileContainingSymbol(request.file_containing_symbol());
    if (request.has_list_services()) {
      for (const std::string& name : services_) {
        response.mutable_list_services_response()->add_service()->set_name(
            name);
      }
    } else if (file != nullptr) {
      std::vector<const FileDescriptor*> added;
      AddFile(file, added, response);
    } else if (pool.FindMessageTypeByName(
                   request.all_extension_numbers_of_type()) != nullptr) {
      // The API has no extensions.
      response.mutable_all_extension_numbers_response()->set_base_type_name(
          request.all_extension_numbers_of_type());
    } else {
      response.mutable_error_response()->set_error_code(grpc::NOT_FOUND);
      response.mutable_error_response()->set_error_message(
          "there is no such file, symbol or type");
    }
    return response;
  }

  std::vector<std::string> services_;
  RpcMethod method_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeReflectionService(
    std::vector<std::string> services, const Dependencies& deps) {
  return std::make_unique<ReflectionService>(std::move(services), deps);
}

}  // namespace airlane
