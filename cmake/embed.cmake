# scarp_embed(TARGET SYMBOL FILE) compiles a file into a target at build time, as the bytes
# `const unsigned char SYMBOL[]`, with a zero after them, and their count as SYMBOL_size.
# This file is also the script that does it.
function(scarp_embed target symbol file)
  set(source "${generated_dir}/${symbol}.c")
  add_custom_command(OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${file}" "-DSYMBOL=${symbol}" "-DOUTPUT=${source}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS "${file}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    VERBATIM)
  target_sources(${target} PRIVATE "${source}")
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  file(READ "${INPUT}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(WRITE "${OUTPUT}" "const unsigned char ${SYMBOL}[] = \"${bytes}\";\n"
    "const unsigned long ${SYMBOL}_size = sizeof ${SYMBOL} - 1;\n")
endif()
