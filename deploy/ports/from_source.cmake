# Builds the engine's dependencies for the target platform, and links them in. AIRLANE_SOURCES is a folder that
# fetch_sources.sh has filled. The targets have the names that find_package() and pkg-config would give them.
enable_language(ASM)
set(from ${AIRLANE_SOURCES})

set(ABSL_PROPAGATE_CXX_STD ON)
add_subdirectory(${from}/abseil abseil EXCLUDE_FROM_ALL SYSTEM)
if(AIRLANE_BUILD_TESTS)
  add_subdirectory(${from}/googletest googletest EXCLUDE_FROM_ALL SYSTEM)
endif()

# source_library(NAME INCLUDE_DIRECTORY PATTERN...). With no pattern, the library is only headers.
function(source_library name include)
  string(MAKE_C_IDENTIFIER ${name} target)
  if(ARGN)
    file(GLOB sources ${ARGN})
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} SYSTEM PUBLIC ${include})
  else()
    add_library(${target} INTERFACE)
    target_include_directories(${target} SYSTEM INTERFACE ${include})
  endif()
  add_library(${name} ALIAS ${target})
endfunction()

source_library(glm::glm ${from}/include)
source_library(PkgConfig::xxhash ${from}/include)
target_compile_definitions(PkgConfig__xxhash INTERFACE XXH_INLINE_ALL)
set(SIMDE_INCLUDE_DIR ${from}/include)

# Hulls are part of a map, so they too must be the same on every processor.
source_library(PkgConfig::qhull ${from}/qhull/src ${from}/qhull/src/libqhull_r/*.c)
target_compile_options(PkgConfig__qhull PRIVATE -ffp-contract=off)

set(zstd ${from}/zstd/lib)
source_library(PkgConfig::zstd ${zstd} ${zstd}/common/*.c ${zstd}/compress/*.c ${zstd}/decompress/*.c)
target_compile_definitions(PkgConfig__zstd PRIVATE ZSTD_DISABLE_ASM)

set(context ${from}/boost/libs/context/src)
if(WIN32)
  file(GLOB jumps ${context}/asm/*_x86_64_ms_pe_gas.asm)
  # Their directives would export them from libairlane.dll.
  foreach(jump IN LISTS jumps)
    cmake_path(GET jump STEM stem)
    file(READ ${jump} text)
    string(REGEX REPLACE "\\.section \\.drectve.*" "" text "${text}")
    file(CONFIGURE OUTPUT boost/${stem}.s CONTENT "${text}" @ONLY)
  endforeach()
  set(parts ${PROJECT_BINARY_DIR}/boost/*.s ${context}/windows/*.cpp)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(parts ${context}/asm/*_arm64_aapcs_elf_gas.S ${context}/posix/*.cpp)
else()
  set(parts ${context}/asm/*_x86_64_sysv_elf_gas.S ${context}/posix/*.cpp)
endif()
source_library(Boost::context ${from}/include ${parts})
