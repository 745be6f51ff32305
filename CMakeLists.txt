cmake_minimum_required(VERSION 3.21)
project(scarp VERSION 0.1.0 DESCRIPTION "A GPU terrain clipmap renderer" LANGUAGES C)

option(SCARP_BUILD_TESTS "Build the tests" OFF)
option(SCARP_WITH_GDAL "Read GIS formats through GDAL, if it is found" ON)
option(SCARP_FUZZ "Link the fuzz targets with libFuzzer" OFF)
option(SCARP_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(PkgConfig REQUIRED)
pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2)
pkg_check_modules(CGLM REQUIRED IMPORTED_TARGET cglm)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

# What all of the project's own code is compiled with. Fused multiply-add is off so that a vector
# kernel and its scalar twin, and two machines, compute the same terrain.
add_library(scarp_internal INTERFACE)
target_include_directories(scarp_internal INTERFACE renderer renderer/include)
target_include_directories(scarp_internal SYSTEM INTERFACE
  "${PROJECT_BINARY_DIR}/generated/glad/include")
target_compile_definitions(scarp_internal INTERFACE SCARP_VERSION="${PROJECT_VERSION}")
target_compile_options(scarp_internal INTERFACE -ffp-contract=off -fno-math-errno)
target_link_libraries(scarp_internal INTERFACE PkgConfig::SDL2 PkgConfig::CGLM m)

add_library(scarp_strict INTERFACE)
target_compile_options(scarp_strict INTERFACE
  -Wall -Wextra -Wshadow -Wconversion -Wvla -Wstrict-prototypes -Wmissing-prototypes
  $<$<BOOL:${SCARP_WARNINGS_AS_ERRORS}>:-Werror>)

include(cmake/generated.cmake)

# Compiles every C file under the given folders into a target.
function(scarp_add_part target type)
  list(TRANSFORM ARGN APPEND "/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(${target} ${type} ${sources})
  target_link_libraries(${target} PUBLIC scarp_internal PRIVATE scarp_strict)
  add_dependencies(${target} scarp_gl_header)
endfunction()

# The renderer cannot see src/, so includes can only point one way.
scarp_add_part(scarp_renderer OBJECT renderer)

scarp_add_part(scarp_world OBJECT src/terrain src/motion src/system)
target_include_directories(scarp_world PUBLIC src src/include)
target_link_libraries(scarp_world PUBLIC PkgConfig::STB PkgConfig::ZSTD ${CMAKE_DL_LIBS})
include(cmake/gdal.cmake)

# The whole library with its internals visible, for the program and the tests.
add_library(scarp_static STATIC $<TARGET_OBJECTS:scarp_generated>)
target_link_libraries(scarp_static PUBLIC scarp_renderer scarp_world)

scarp_add_part(scarp_app STATIC src/app)
target_link_libraries(scarp_app PUBLIC scarp_static PkgConfig::CJSON)

add_executable(scarp_program src/main.c)
target_link_libraries(scarp_program PRIVATE scarp_app scarp_strict)
set_target_properties(scarp_program PROPERTIES OUTPUT_NAME scarp)

if(SCARP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
