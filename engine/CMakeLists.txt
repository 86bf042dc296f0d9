# Each folder is a library that lists what it may use. None of them may use
# gRPC, Protocol Buffers, Prometheus or flags.

airlane_library(airlane_base
  SOURCES base/listen_address.cc base/machine.cc base/name.cc base/parallel_for.cc
  USES absl::cleanup absl::function_ref absl::status absl::statusor absl::strings
       absl::synchronization Threads::Threads)

airlane_library(airlane_geometry
  SOURCES geometry/bounds_index.cc geometry/checks.cc geometry/closed_meshes.cc geometry/form.cc
          geometry/polytope.cc geometry/probe.cc geometry/solid.cc geometry/triangle.cc
          geometry/volume.cc
  USES airlane_base absl::cleanup absl::flat_hash_map absl::flat_hash_set absl::str_format glm::glm
       PkgConfig::qhull)

airlane_library(airlane_octree
  SOURCES octree/assemble.cc octree/box_merge.cc octree/chunk_voxels.cc octree/grid.cc
          octree/node.cc octree/octree.cc octree/region_builder.cc octree/region_tree.cc
          octree/sight.cc
  USES airlane_geometry absl::inlined_vector)

airlane_library(airlane_graph
  SOURCES graph/box_graph.cc graph/components.cc graph/landmarks.cc graph/layer.cc
          graph/skeleton.cc graph/view.cc graph/wavefront.cc
  USES airlane_octree)

airlane_library(airlane_surface
  SOURCES surface/bevels.cc surface/drape.cc surface/erosion.cc surface/face.cc surface/ground.cc
          surface/holds.cc surface/slabs.cc surface/span_field.cc surface/surfaces.cc
          surface/taut_walk.cc surface/tile.cc surface/walker.cc
  USES airlane_octree)

airlane_library(airlane_bake
  SOURCES bake/bake.cc bake/cell_index.cc bake/detail.cc bake/layout.cc bake/level.cc
          bake/level_index.cc bake/map.cc bake/play_space.cc bake/pruner.cc bake/rasterizer.cc
          bake/terrain.cc bake/underground.cc bake/voxel_model.cc bake/voxelize.cc
  USES airlane_graph airlane_surface absl::btree absl::inlined_vector)

airlane_library(airlane_format
  SOURCES format/airmap.cc format/container.cc format/file.cc format/layer_section.cc
          format/sections.cc
  USES airlane_bake absl::cleanup PkgConfig::xxhash PkgConfig::zstd)

airlane_library(airlane_world
  SOURCES world/access.cc world/batch_memory.cc world/bounds_trie.cc world/draft.cc
          world/obstacle.cc world/private_spaces.cc world/rebuild.cc world/revision.cc
          world/snapshot.cc world/sweeper.cc world/tolls.cc world/world.cc
  USES airlane_bake absl::hash absl::inlined_vector)

airlane_library(airlane_curve
  SOURCES curve/airspace.cc curve/corner_merge.cc curve/flight_plan.cc curve/lead_in.cc
          curve/rounding.cc curve/speed_profile.cc curve/track.cc curve/widen.cc
  USES airlane_world)

airlane_library(airlane_search
  SOURCES search/cell_graph.cc search/coarse_route.cc search/corridor_search.cc search/diagnosis.cc
          search/end_finder.cc search/feet.cc search/group_routes.cc search/group_search.cc
          search/itinerary.cc search/leg.cc search/leg_line.cc search/mixed_graph.cc
          search/mixed_route.cc search/no_route.cc search/passage.cc search/path.cc
          search/pathfinder.cc search/perches.cc search/place.cc search/pricing.cc
          search/request_check.cc search/route_finder.cc search/shaping.cc search/sliced_search.cc
          search/splice.cc search/string_puller.cc search/taut_prices.cc search/taut_string.cc
          search/tolerance.cc search/volume_limit.cc search/walk.cc search/walk_finder.cc
          search/waypoint_line.cc
  USES airlane_curve)

airlane_library(airlane_flight
  SOURCES flight/path_tracker.cc flight/progress.cc flight/route_check.cc flight/segment_index.cc
  USES airlane_search)

airlane_library(airlane_spatial
  SOURCES spatial/foothold_search.cc spatial/free_sampler.cc spatial/surface_survey.cc
          spatial/surveyor.cc
  USES airlane_search)

airlane_library(airlane_avoidance
  SOURCES avoidance/avoid.cc avoidance/velocity_solver.cc
  USES airlane_search)

airlane_library(airlane_inspection
  SOURCES inspect/cell_pages.cc inspect/family.cc inspect/scenery.cc
  USES airlane_world)

add_library(airlane_engine INTERFACE)
target_link_libraries(airlane_engine INTERFACE
  airlane_avoidance airlane_flight airlane_format airlane_inspection airlane_spatial)
add_library(airlane::engine ALIAS airlane_engine)
