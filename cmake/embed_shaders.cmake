# Script: expands the #include lines of every shader in SOURCE_DIR, and writes the results both to
# OUTPUT_DIR/shaders.c, as `shader_text`, and to OUTPUT_DIR/shaders/, for the validator.
cmake_minimum_required(VERSION 3.21)

# A file is included once; `seen` lists those that already were.
function(expand name result)
  file(READ "${SOURCE_DIR}/${name}" text)
  while(text MATCHES "#include \"([^\"]+)\"")
    set(line "${CMAKE_MATCH_0}")
    set(included "${CMAKE_MATCH_1}")
    set(inner "")
    if(NOT included IN_LIST seen)
      list(APPEND seen "${included}")
      expand("${included}" inner)
    endif()
    string(REPLACE "${line}" "${inner}" text "${text}")
  endwhile()
  set(seen "${seen}" PARENT_SCOPE)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE names RELATIVE "${SOURCE_DIR}" "${SOURCE_DIR}/*")
file(REMOVE_RECURSE "${OUTPUT_DIR}/shaders")
set(code "#include \"gl/program.h\"\n#include <string.h>\n")
string(APPEND code "const char *shader_text(const char *name) {\n")
foreach(name IN LISTS names)
  set(seen "")
  expand("${name}" text)
  file(WRITE "${OUTPUT_DIR}/shaders/${name}" "${text}")
  if(name MATCHES "^app/overlay") # The viewer embeds its own.
    continue()
  endif()
  string(HEX "${text}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND code "  if (strcmp(name, \"${name}\") == 0) {\n"
    "    static const unsigned char text[] = {${bytes}0};\n"
    "    return (const char *)text;\n  }\n")
endforeach()
file(WRITE "${OUTPUT_DIR}/shaders.c" "${code}  return NULL;\n}\n")
