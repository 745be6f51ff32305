cmake_minimum_required(VERSION 3.21)
project(scarp VERSION 0.3.0 DESCRIPTION "A GPU terrain clipmap renderer" LANGUAGES C)

# Inside another project, only the libraries are built.
option(SCARP_BUILD_PROGRAM "Build the scarp program" ${PROJECT_IS_TOP_LEVEL})
option(SCARP_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(SCARP_BUILD_TESTS "Build the tests and the examples" OFF)
option(SCARP_BUILD_RACE "With the tests, build the other renderers' drivers for `make race`" OFF)
option(SCARP_WITH_DATASETS "Build scarp::scarp, which reads files, besides scarp::core" ON)
option(SCARP_STATIC "Build static libraries in place of shared ones" OFF)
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
if(WIN32 AND PROJECT_IS_TOP_LEVEL) # A program finds the DLLs that lie beside it.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()

# The results are cached, so their prefix keeps them apart from those of an enclosing project.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(SCARP_CGLM REQUIRED cglm) # Its headers alone.
pkg_check_modules(SCARP_ZLIB REQUIRED zlib)

# What all of the project's own code is compiled with. Fused multiply-add is off so that a vector
# kernel and its scalar twin, and two machines, compute the same terrain.
add_library(scarp_internal INTERFACE)
target_include_directories(scarp_internal INTERFACE renderer/include)
target_include_directories(scarp_internal SYSTEM INTERFACE
  "${PROJECT_BINARY_DIR}/generated/glad/include" ${SCARP_CGLM_INCLUDE_DIRS})
target_compile_definitions(scarp_internal INTERFACE SCARP_VERSION="${PROJECT_VERSION}"
  $<$<PLATFORM_ID:Darwin>:_DARWIN_C_SOURCE>) # There, asking for POSIX hides all else.
target_compile_options(scarp_internal INTERFACE -ffp-contract=off -fno-math-errno -fno-trapping-math
  $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
# Honours `omp simd` on loops, and needs no OpenMP library.
target_compile_options(scarp_internal INTERFACE -fopenmp-simd
  $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>) # Sanitized loops cannot be vectorised.
if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  # GCC spills AVX registers as if the stack were aligned for them, which on Windows it is not.
  target_compile_options(scarp_internal INTERFACE -Wa,-muse-unaligned-vector-move)
endif()
target_link_libraries(scarp_internal INTERFACE Threads::Threads m)

add_library(scarp_strict INTERFACE)
target_compile_options(scarp_strict INTERFACE
  -Wall -Wextra -Wshadow -Wconversion -Wvla -Wstrict-prototypes -Wmissing-prototypes
  $<$<BOOL:${SCARP_WARNINGS_AS_ERRORS}>:-Werror>
  $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-enum-float-conversion> # Constants are enums.
  $<$<PLATFORM_ID:Windows>:-Wno-float-conversion>) # MinGW's `isnan` and its kin would warn.

include(cmake/generated.cmake)

include(cmake/embed.cmake)

# A file whose name ends in _posix or _windows is for those systems alone.
set(other_systems "_windows\\.c$")
if(WIN32)
  set(other_systems "_posix\\.c$")
endif()

# Makes a target of the C files whose paths start with `prefix`, and that no earlier target took.
file(GLOB_RECURSE sources_left RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS
  renderer/*.c src/*.c tests/support/*.c)
list(FILTER sources_left EXCLUDE REGEX "${other_systems}|^src/app/windows/")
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
# include path holds nothing but a link to it. Windows lets few users make links, so a build there
# sees every folder.
set(include_links "${generated_dir}/renderer")
target_include_directories(scarp_internal INTERFACE
  "$<$<BOOL:${CMAKE_HOST_WIN32}>:${PROJECT_SOURCE_DIR}/renderer>")
macro(scarp_add_layer folder)
  file(MAKE_DIRECTORY "${include_links}/${folder}")
  if(NOT CMAKE_HOST_WIN32)
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/renderer/${folder}"
      "${include_links}/${folder}/${folder}" SYMBOLIC)
  endif()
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
scarp_add_part(scarp_world OBJECT
  "src/(world/|motion/|system/(atomic_file|draft|files|folders|input_file|tile_cache))")
target_include_directories(scarp_world PUBLIC src src/include "${include_links}/base")
target_include_directories(scarp_world SYSTEM PUBLIC ${SCARP_ZLIB_INCLUDE_DIRS})

include(cmake/library.cmake)
set(parts scarp_generated ${renderer_parts} scarp_world)
set(dependencies ${SCARP_ZLIB_LINK_LIBRARIES} ${CMAKE_THREAD_LIBS_INIT} m)
scarp_add_library(core scarp-core)

if(SCARP_WITH_DATASETS)
  pkg_check_modules(SCARP_CODECS REQUIRED spng libzstd libwebp libcjson sqlite3)
  pkg_check_modules(SCARP_EXR REQUIRED OpenEXR>=3.1)
  list(FILTER SCARP_EXR_LINK_LIBRARIES INCLUDE REGEX OpenEXRCore) # The C library alone.
  if(APPLE)
    list(APPEND SCARP_CODECS_LINK_LIBRARIES iconv)
  endif()
  scarp_add_part(scarp_dataset OBJECT "src/(dataset|system)/")
  target_link_libraries(scarp_dataset PUBLIC scarp_world)
  target_include_directories(scarp_dataset SYSTEM PUBLIC
    ${SCARP_CODECS_INCLUDE_DIRS} ${SCARP_EXR_INCLUDE_DIRS})
  target_compile_options(scarp_dataset PUBLIC ${SCARP_CODECS_CFLAGS_OTHER})
  include(cmake/stb.cmake)
  include(cmake/loaded_libraries.cmake)
  list(APPEND parts scarp_dataset)
  list(PREPEND dependencies ${SCARP_STB_LINK_LIBRARIES}
    ${SCARP_CODECS_LINK_LIBRARIES} ${SCARP_EXR_LINK_LIBRARIES} ${CMAKE_DL_LIBS})
  scarp_add_library(scarp scarp)
elseif(SCARP_BUILD_PROGRAM OR SCARP_BUILD_TESTS)
  message(FATAL_ERROR "The program and the tests need SCARP_WITH_DATASETS")
endif()

if(SCARP_BUILD_PROGRAM OR SCARP_BUILD_TESTS)
  pkg_check_modules(SCARP_SDL2 REQUIRED sdl2>=2.24)
  # Without its other flags, which on Windows take over `main` and give every program no console.
  list(FILTER SCARP_SDL2_LINK_LIBRARIES EXCLUDE REGEX "SDL2main|mingw32")
  add_library(scarp_sdl INTERFACE)
  target_include_directories(scarp_sdl SYSTEM INTERFACE ${SCARP_SDL2_INCLUDE_DIRS})
  target_link_libraries(scarp_sdl INTERFACE ${SCARP_SDL2_LINK_LIBRARIES})
  # SDL.h would pull every x86 intrinsic into every file, which doubles the time to compile one.
  target_compile_definitions(scarp_sdl INTERFACE SDL_DISABLE_IMMINTRIN_H SDL_MAIN_HANDLED)

  # The whole library with its internals linkable, for the program and the tests.
  add_library(scarp_static STATIC)
  target_link_libraries(scarp_static PUBLIC ${parts} ${dependencies} scarp_sdl)

  # The benchmarks measure the renderer's internals, so they alone may include them.
  scarp_add_part(scarp_bench OBJECT src/app/bench/)
  target_include_directories(scarp_bench PRIVATE renderer shaders)
  target_link_libraries(scarp_bench PUBLIC scarp_static)
  include(cmake/report_page.cmake)

  pkg_check_modules(SCARP_JPEG REQUIRED IMPORTED_TARGET libjpeg)
  pkg_check_modules(SCARP_FRIBIDI REQUIRED IMPORTED_TARGET fribidi>=1.0)
  scarp_add_part(scarp_app STATIC src/app/)
  target_link_libraries(scarp_app PUBLIC scarp_bench PkgConfig::SCARP_JPEG PkgConfig::SCARP_FRIBIDI)
  include(cmake/imgui.cmake)
  target_link_libraries(scarp_app PRIVATE scarp_widgets)
  find_file(SCARP_FONT DejaVuSans.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH
    PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts ~/Library/Fonts
          "$ENV{MINGW_PREFIX}/share/fonts"
    PATH_SUFFIXES truetype/dejavu truetype dejavu dejavu-sans-fonts TTF)
  scarp_embed(scarp_app overlay_font "${SCARP_FONT}")
  scarp_embed(scarp_app window_icon "${PROJECT_SOURCE_DIR}/src/app/desktop/scarp.png")
  scarp_embed(scarp_app overlay_vert "${generated_dir}/shaders/app/overlay.vert")
  scarp_embed(scarp_app overlay_frag "${generated_dir}/shaders/app/overlay.frag")

  add_executable(scarp_program src/main.c)
  target_link_libraries(scarp_program PRIVATE scarp_app scarp_strict)
  set_target_properties(scarp_program PROPERTIES OUTPUT_NAME scarp)
  if(WIN32)
    include(cmake/windows.cmake)
  endif()
endif()

if(SCARP_INSTALL)
  include(cmake/install.cmake)
  if(SCARP_WINDOWS_PREFIX)
    include(cmake/package_windows.cmake)
  elseif(PROJECT_IS_TOP_LEVEL)
    include(cmake/package.cmake)
  endif()
endif()

if(SCARP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  if(NOT WIN32)
    add_subdirectory(race)
  endif()
endif()
