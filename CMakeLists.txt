cmake_minimum_required(VERSION 3.21)
project(scarp VERSION 0.3.0 DESCRIPTION "A GPU terrain clipmap renderer" LANGUAGES C)

# Inside another project, only the library is built.
option(SCARP_BUILD_PROGRAM "Build the scarp program" ${PROJECT_IS_TOP_LEVEL})
option(SCARP_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(SCARP_BUILD_TESTS "Build the tests and the examples" OFF)
option(SCARP_BUILD_RACE "With the tests, build the other renderers' drivers for `make race`" OFF)
option(SCARP_WITH_GDAL "Read GIS formats through GDAL, if it is found" ON)
option(SCARP_FUZZ "Link the fuzz targets with libFuzzer" OFF)
option(SCARP_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The results are cached, so their prefix keeps them apart from those of an enclosing project.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
set(sdl_version 2.0.18)
if(SCARP_BUILD_PROGRAM OR SCARP_BUILD_TESTS)
  set(sdl_version 2.24) # For SDL_ResetHint.
endif()
pkg_check_modules(SCARP_SDL2 REQUIRED IMPORTED_TARGET sdl2>=${sdl_version})
pkg_check_modules(SCARP_CGLM REQUIRED IMPORTED_TARGET cglm)
pkg_check_modules(SCARP_STB REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(SCARP_EXR REQUIRED OpenEXR>=3.1)
list(FILTER SCARP_EXR_LINK_LIBRARIES INCLUDE REGEX OpenEXRCore) # The C library alone.
pkg_check_modules(SCARP_SPNG REQUIRED IMPORTED_TARGET spng)
pkg_check_modules(SCARP_ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(SCARP_ZLIB REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(SCARP_WEBP REQUIRED IMPORTED_TARGET libwebp)
pkg_check_modules(SCARP_CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(SCARP_CURL REQUIRED libcurl>=7.85)

# What all of the project's own code is compiled with. Fused multiply-add is off so that a vector
# kernel and its scalar twin, and two machines, compute the same terrain.
add_library(scarp_internal INTERFACE)
target_include_directories(scarp_internal INTERFACE renderer/include)
target_include_directories(scarp_internal SYSTEM INTERFACE
  "${PROJECT_BINARY_DIR}/generated/glad/include")
target_compile_definitions(scarp_internal INTERFACE SCARP_VERSION="${PROJECT_VERSION}")
# SDL.h would pull every x86 intrinsic into every file, which doubles the time to compile one.
target_compile_definitions(scarp_internal INTERFACE SDL_DISABLE_IMMINTRIN_H)
target_compile_options(scarp_internal INTERFACE -ffp-contract=off -fno-math-errno -fno-trapping-math
  $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
target_link_libraries(scarp_internal INTERFACE PkgConfig::SCARP_SDL2 PkgConfig::SCARP_CGLM
  Threads::Threads m)

add_library(scarp_strict INTERFACE)
target_compile_options(scarp_strict INTERFACE
  -Wall -Wextra -Wshadow -Wconversion -Wvla -Wstrict-prototypes -Wmissing-prototypes
  $<$<BOOL:${SCARP_WARNINGS_AS_ERRORS}>:-Werror>)

include(cmake/generated.cmake)

include(cmake/embed.cmake)

# Makes a target of the C files whose paths start with `prefix`, and that no earlier target took.
file(GLOB_RECURSE sources_left RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS
  renderer/*.c src/*.c tests/support/*.c)
function(scarp_add_part target type prefix)
  set(sources ${sources_left})
  list(FILTER sources INCLUDE REGEX "^${prefix}")
  list(REMOVE_ITEM sources_left ${sources})
  set(sources_left ${sources_left} PARENT_SCOPE)
  list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/")
  add_library(${target} ${type} ${sources})
  target_link_libraries(${target} PUBLIC scarp_internal PRIVATE scarp_strict)
  add_dependencies(${target} scarp_gl_header)
endfunction()

# Each of the renderer's folders can include only itself and the folders named after it: a folder's
# include path holds nothing but a link to it.
set(include_links "${generated_dir}/renderer")
macro(scarp_add_layer folder)
  file(MAKE_DIRECTORY "${include_links}/${folder}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/renderer/${folder}" "${include_links}/${folder}/${folder}"
    SYMBOLIC)
  scarp_add_part(scarp_${folder} OBJECT renderer/${folder}/)
  foreach(visible ${ARGV})
    target_include_directories(scarp_${folder} PRIVATE "${include_links}/${visible}")
  endforeach()
  target_include_directories(scarp_${folder} PRIVATE shaders) # For constants that GLSL shares.
  list(APPEND renderer_parts scarp_${folder})
endmacro()

set(renderer_parts scarp_renderer)
scarp_add_layer(base)
scarp_add_layer(clipmap base)
scarp_add_layer(mesh clipmap base)
scarp_add_layer(gl mesh clipmap base)
scarp_add_layer(post gl mesh clipmap base)
scarp_add_layer(shading gl mesh clipmap base)
scarp_add_layer(scatter shading gl mesh clipmap base)
scarp_add_layer(fire shading gl mesh clipmap base)
scarp_add_layer(software shading gl mesh clipmap base)
scarp_add_part(scarp_renderer OBJECT renderer/)
target_include_directories(scarp_renderer PRIVATE renderer shaders)

# Of the renderer, src/ sees the public headers and base/.
scarp_add_part(scarp_world OBJECT "src/(dataset|world|motion|system)/")
target_include_directories(scarp_world PUBLIC src src/include "${include_links}/base")
target_link_libraries(scarp_world PUBLIC
  PkgConfig::SCARP_STB PkgConfig::SCARP_SPNG PkgConfig::SCARP_ZSTD PkgConfig::SCARP_ZLIB
  PkgConfig::SCARP_WEBP PkgConfig::SCARP_CJSON ${SCARP_EXR_LINK_LIBRARIES} ${CMAKE_DL_LIBS})
target_include_directories(scarp_world SYSTEM PUBLIC ${SCARP_EXR_INCLUDE_DIRS})
# Honours `omp simd` on loops, and needs no OpenMP library.
target_compile_options(scarp_world PUBLIC -fopenmp-simd
  $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>) # Sanitized loops cannot be vectorised.
include(cmake/loaded_libraries.cmake)

# What users link. Until 1.0 a minor version may change the size of a struct, so the soname has it.
add_library(scarp_shared SHARED $<TARGET_OBJECTS:scarp_generated>)
add_library(scarp::scarp ALIAS scarp_shared)
target_link_libraries(scarp_shared PRIVATE ${renderer_parts} scarp_world)
target_include_directories(scarp_shared INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/renderer/include>"
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>")
target_link_options(scarp_shared PRIVATE
  "$<$<PLATFORM_ID:Linux>:LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map>")
set_target_properties(scarp_shared PROPERTIES OUTPUT_NAME scarp EXPORT_NAME scarp
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(SCARP_BUILD_PROGRAM OR SCARP_BUILD_TESTS)
  # The whole library with its internals linkable, for the program and the tests.
  add_library(scarp_static STATIC $<TARGET_OBJECTS:scarp_generated>)
  target_link_libraries(scarp_static PUBLIC ${renderer_parts} scarp_world)

  # The benchmarks measure the renderer's internals, so they alone may include them.
  scarp_add_part(scarp_bench OBJECT src/app/bench/)
  target_include_directories(scarp_bench PRIVATE renderer shaders)
  target_link_libraries(scarp_bench PUBLIC scarp_static)
  include(cmake/report_page.cmake)

  pkg_check_modules(SCARP_JPEG REQUIRED IMPORTED_TARGET libjpeg)
  scarp_add_part(scarp_app STATIC src/app/)
  target_link_libraries(scarp_app PUBLIC scarp_bench PkgConfig::SCARP_JPEG)
  find_file(SCARP_FONT DejaVuSans.ttf REQUIRED
    PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts ~/Library/Fonts
    PATH_SUFFIXES truetype/dejavu truetype dejavu dejavu-sans-fonts TTF)
  scarp_embed(scarp_app overlay_font "${SCARP_FONT}")
  scarp_embed(scarp_app overlay_vert "${generated_dir}/shaders/app/overlay.vert")
  scarp_embed(scarp_app overlay_frag "${generated_dir}/shaders/app/overlay.frag")

  add_executable(scarp_program src/main.c)
  target_link_libraries(scarp_program PRIVATE scarp_app scarp_strict)
  set_target_properties(scarp_program PROPERTIES OUTPUT_NAME scarp)
endif()

if(SCARP_INSTALL)
  include(cmake/install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/package.cmake)
  endif()
endif()

if(SCARP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(race)
endif()
