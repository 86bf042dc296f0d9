# assimp stays on this side: a bad mesh must never be able to crash the server.
airlane_library(airlane_import
  SOURCES import/level_file.cc import/mesh_file.cc import/obj_check.cc import/query_file.cc
          import/text_rows.cc import/voxel_file.cc
  USES airlane::engine assimp::assimp)
