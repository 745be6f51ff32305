# Makes scarp::NAME, which users link, from the lists `parts` and `dependencies`. Only the public
# functions are visible, so Scarp's GL loader never meets a game's own.
function(scarp_add_library name file_name)
  set(target scarp_${name})
  list(TRANSFORM parts REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
  if(SCARP_STATIC)
    set(joined "${generated_dir}/${file_name}.o")
    set(hide COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=scarp_* "${joined}")
    if(APPLE) # Its linker hides them itself.
      set(hide "")
    endif()
    add_custom_command(OUTPUT "${joined}"
      COMMAND "${CMAKE_C_COMPILER}" -r -nostdlib ${objects} -o "${joined}" ${hide}
      DEPENDS ${parts} ${objects} COMMAND_EXPAND_LISTS VERBATIM)
    add_library(${target} STATIC "${joined}")
  else()
    add_library(${target} SHARED ${objects})
    target_link_options(${target} PRIVATE
      "$<$<PLATFORM_ID:Linux>:LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map>"
      "$<$<PLATFORM_ID:Linux>:LINKER:--as-needed>")
  endif()
  add_library(scarp::${name} ALIAS ${target})
  target_link_libraries(${target} PRIVATE ${dependencies})
  target_include_directories(${target} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/renderer/include>"
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>")
  # Until 1.0 a minor version may change the size of a struct, so the soname has it.
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name} EXPORT_NAME ${name}
    LINKER_LANGUAGE C VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  set(scarp_libraries ${scarp_libraries} ${target} PARENT_SCOPE)
endfunction()
