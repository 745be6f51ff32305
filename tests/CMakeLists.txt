# Every test_*.c is one cmocka program. Those under a gl/ folder run with the CPU mesh as the driver
# is, and with the GPU mesh held to the OpenGL 4.1 baseline. Those that draw ground also run with
# the GPU mesh as the driver is, which is what most users have.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

scarp_add_part(scarp_test_support STATIC tests/support/)
target_include_directories(scarp_test_support PUBLIC . ../renderer ../shaders)
target_link_libraries(scarp_test_support PUBLIC scarp_app PkgConfig::CMOCKA
  $<$<PLATFORM_ID:Windows>:ws2_32>)
target_compile_definitions(scarp_test_support PUBLIC
  SCARP_PROGRAM="$<TARGET_FILE:scarp_program>" SCARP_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  SCARP_CMAKE="${CMAKE_COMMAND}")

add_library(scarp_sanitizers OBJECT sanitizers.c)
set_target_properties(scarp_sanitizers PROPERTIES C_VISIBILITY_PRESET default)
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
  target_sources(scarp_strict INTERFACE "$<${is_program}:$<TARGET_OBJECTS:scarp_sanitizers>>")
  # GDAL throws C++ exceptions, and ASan looks for their runtime only at start-up.
  target_link_options(scarp_strict INTERFACE "LINKER:--push-state,--no-as-needed,-lstdc++,--pop-state")
endif()

set(baseline_gl
  "MESA_GL_VERSION_OVERRIDE=4.1"
  "MESA_EXTENSION_OVERRIDE=-GL_ARB_buffer_storage -GL_ARB_clip_control -GL_ARB_base_instance")

# ThreadSanitizer runs these, which drive the library's own threads, and any test that starts one.
set(threaded_tests test_edit_streaming test_late_sources test_packs test_remote test_roam test_soak
  test_streaming test_upload test_job_system test_gpu_pace test_tile_pictures)
add_custom_target(scarp_threaded_tests)

file(GLOB_RECURSE test_files CONFIGURE_DEPENDS test_*.c)
list(FILTER test_files EXCLUDE REGEX "${other_systems}")
foreach(file IN LISTS test_files)
  get_filename_component(name "${file}" NAME_WE)
  file(STRINGS "${file}" wraps_allocations REGEX support/allocations.h)
  # Apple's linker cannot wrap a function, and MinGW's also wraps those of its threads library.
  if(wraps_allocations AND (APPLE OR WIN32))
    continue()
  endif()
  add_executable(${name} "${file}")
  target_link_libraries(${name} PRIVATE scarp_test_support scarp_strict)
  if(wraps_allocations)
    target_link_options(${name} PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
  endif()
  add_dependencies(${name} scarp_program)
  add_test(NAME ${name} COMMAND ${name})
  if(file MATCHES "/gl/[^/]+$")
    add_test(NAME ${name}_baseline COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS gl)
    set_tests_properties(${name}_baseline PROPERTIES LABELS baseline
      ENVIRONMENT "${baseline_gl};SCARP_TEST_MESH=gpu")
  endif()
  if(file MATCHES "/(mesh|post|scatter|shading|whole|world)/gl/[^/]+$")
    add_test(NAME ${name}_gpu COMMAND ${name})
    set_tests_properties(${name}_gpu PROPERTIES LABELS gl ENVIRONMENT SCARP_TEST_MESH=gpu)
  endif()
  if(file MATCHES "/mesh/gl/[^/]+$")
    add_test(NAME ${name}_baseline_cpu COMMAND ${name})
    set_tests_properties(${name}_baseline_cpu PROPERTIES LABELS baseline ENVIRONMENT "${baseline_gl}")
  endif()
  if(name MATCHES "^test_(gis|gis_formats|offline|vectors)$" AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_test(NAME ${name}_no_sandbox COMMAND ${name}) # As on Windows and macOS.
    # GDAL never frees a file system that is replaced, and leaves no stack to suppress that by.
    set_tests_properties(${name}_no_sandbox PROPERTIES
      ENVIRONMENT "SCARP_TEST_NO_SANDBOX=1;ASAN_OPTIONS=detect_leaks=0")
  endif()
  file(STRINGS "${file}" starts_thread REGEX SDL_CreateThread)
  if(starts_thread OR name IN_LIST threaded_tests)
    set_property(TEST ${name} APPEND PROPERTY LABELS threads)
    add_dependencies(scarp_threaded_tests ${name})
  endif()
endforeach()

add_executable(kernel_checksum world/kernel_checksum.c) # For .ci/neon.
target_include_directories(kernel_checksum PRIVATE ../renderer)
target_link_libraries(kernel_checksum PRIVATE scarp_static scarp_strict)

# Fuzz targets link only under the fuzz preset, but every build compiles them, so they cannot rot.
file(GLOB fuzz_files CONFIGURE_DEPENDS fuzz/fuzz_*.c)
foreach(file IN LISTS fuzz_files)
  get_filename_component(name "${file}" NAME_WE)
  if(SCARP_FUZZ)
    add_executable(${name} "${file}")
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT "${file}")
  endif()
  target_link_libraries(${name} PRIVATE scarp_test_support scarp_strict)
endforeach()
