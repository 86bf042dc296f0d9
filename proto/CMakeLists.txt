set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

set(protos)
set(sources)
set(headers)
foreach(subject bakes flight geometry inspection maps obstacles paths spatial surfaces ticks walkers
                worlds)
  set(stem ${generated}/airlane/v1/${subject})
  list(APPEND protos ${CMAKE_CURRENT_SOURCE_DIR}/airlane/v1/${subject}.proto)
  list(APPEND sources ${stem}.pb.cc ${stem}.grpc.pb.cc)
  list(APPEND headers ${stem}.pb.h ${stem}.grpc.pb.h)
endforeach()

add_custom_command(
  OUTPUT ${sources} ${headers}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR}
          --cpp_out=${generated} --grpc_out=${generated}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${protos}
  DEPENDS ${protos}
  COMMENT "Generating airlane.v1")

add_library(airlane_proto STATIC ${sources})
target_include_directories(airlane_proto SYSTEM PUBLIC ${generated})
target_link_libraries(airlane_proto PUBLIC gRPC::grpc++ protobuf::libprotobuf)

airlane_library(airlane_wire
  SOURCES wire_edits.cc wire_flight.cc wire_geometry.cc wire_inspection.cc wire_maps.cc wire_paths.cc
          wire_spatial.cc wire_surfaces.cc wire_ticks.cc
  USES airlane_proto airlane_flight airlane_inspection)
