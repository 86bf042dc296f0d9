set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# proto_library(NAME ROOT STEM...), where each STEM is a path from ROOT without its ".proto".
function(proto_library name root)
  foreach(stem IN LISTS ARGN)
    list(APPEND protos ${root}/${stem}.proto)
    list(APPEND messages ${generated}/${stem}.pb.cc)
    list(APPEND services ${generated}/${stem}.grpc.pb.cc)
    list(APPEND headers ${generated}/${stem}.pb.h ${generated}/${stem}.grpc.pb.h)
  endforeach()
  add_custom_command(
    OUTPUT ${messages} ${services} ${headers}
    COMMAND protobuf::protoc -I ${root} --cpp_out=${generated} --grpc_out=${generated}
            --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${protos}
    DEPENDS ${protos}
    COMMENT "Generating ${name}")
  # The messages cannot share a batch: protoc gives the tables of every file the same names.
  add_library(${name} STATIC ${messages})
  airlane_batches(${name} ${generated} ${services})
  target_include_directories(${name} SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
  target_link_libraries(${name} PUBLIC gRPC::grpc++ protobuf::libprotobuf)
endfunction()

set(subjects agents alterations backups bakes flight geometry inspection maps obstacles paths spatial surfaces
             ticks walkers worlds)
list(TRANSFORM subjects PREPEND airlane/v1/)
proto_library(airlane_proto ${CMAKE_CURRENT_SOURCE_DIR} ${subjects})

if(AIRLANE_BUILD_PROGRAMS)
  find_path(GRPC_PROTO_DIR grpc/health/v1/health.proto PATH_SUFFIXES share/grpc-proto REQUIRED)
  proto_library(airlane_grpc_proto ${GRPC_PROTO_DIR}
    grpc/health/v1/health grpc/reflection/v1alpha/reflection)
endif()

airlane_library(airlane_wire SOURCES *.cc
  USES airlane_proto airlane_flight PkgConfig::xxhash)
