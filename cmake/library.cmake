# Names a DLL as MSVC would. With LLVM at hand, the import library is in Microsoft's format, which
# MinGW reads too; MSVC can drop the imports of GNU's format when it optimises.
function(scarp_suit_msvc target file_name)
  set_target_properties(${target} PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
  find_program(SCARP_LLVM_DLLTOOL llvm-dlltool)
  if(SCARP_LLVM_DLLTOOL)
    set(exports "${generated_dir}/${file_name}.def")
    target_link_options(${target} PRIVATE "LINKER:--output-def,${exports}")
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM
      COMMAND "${SCARP_LLVM_DLLTOOL}" -m i386:x86-64 -d "${exports}" -D ${file_name}.dll
              -l "$<TARGET_LINKER_FILE:${target}>")
  endif()
endfunction()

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
      "$<$<PLATFORM_ID:Linux,Windows>:LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map>"
      "$<$<PLATFORM_ID:Linux>:LINKER:--as-needed>")
    if(WIN32)
      scarp_suit_msvc(${target} ${file_name})
    endif()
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
