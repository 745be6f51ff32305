# The sources that are made at build time: the GL loader and the embedded shaders.
set(generated_dir "${PROJECT_BINARY_DIR}/generated")

# glad 1 has the same name, but other options and other output. Only glad 2 knows --merge.
find_program(SCARP_GLAD glad REQUIRED)
if(NOT SCARP_GLAD_CHECKED STREQUAL SCARP_GLAD)
  execute_process(COMMAND "${SCARP_GLAD}" --help OUTPUT_VARIABLE glad_help ERROR_QUIET)
  if(NOT glad_help MATCHES "--merge")
    message(FATAL_ERROR "${SCARP_GLAD} is not a working glad 2. Install one, for example with "
                        "`pipx install glad2`, and give its path as SCARP_GLAD.")
  endif()
  set(SCARP_GLAD_CHECKED "${SCARP_GLAD}" CACHE INTERNAL "")
endif()
string(JOIN "," gl_extensions
  GL_ARB_base_instance GL_ARB_buffer_storage GL_ARB_clip_control GL_ARB_multi_bind
  GL_ARB_texture_compression_bptc GL_ARB_texture_storage GL_EXT_texture_compression_s3tc
  GL_EXT_texture_filter_anisotropic GL_KHR_debug GL_KHR_parallel_shader_compile)
add_custom_command(
  OUTPUT "${generated_dir}/glad/src/gl.c" "${generated_dir}/glad/include/glad/gl.h"
  COMMAND "${SCARP_GLAD}" --quiet --reproducible --api gl:core=4.1
          --extensions "${gl_extensions}"
          --out-path "${generated_dir}/glad" c
  COMMENT "Generating the GL loader"
  VERBATIM)

file(GLOB_RECURSE shader_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*")
add_custom_command(
  OUTPUT "${generated_dir}/shaders.c"
         "${generated_dir}/shaders/app/overlay.vert" "${generated_dir}/shaders/app/overlay.frag"
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}/shaders"
          "-DOUTPUT_DIR=${generated_dir}" -P "${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake"
  DEPENDS ${shader_files} "${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake"
  COMMENT "Embedding the shaders"
  VERBATIM)

add_custom_target(scarp_gl_header DEPENDS "${generated_dir}/glad/include/glad/gl.h")
add_library(scarp_generated OBJECT "${generated_dir}/glad/src/gl.c" "${generated_dir}/shaders.c")
target_link_libraries(scarp_generated PRIVATE scarp_internal)
target_include_directories(scarp_generated PRIVATE renderer)
add_dependencies(scarp_generated scarp_gl_header)
