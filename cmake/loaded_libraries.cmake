# GDAL, libcurl and libxml2 would slow the start of every command, so nothing links to them. The
# library is compiled against their headers, and opens them when it needs them, by the names in
# SCARP_GDAL_LIBRARY and the like. Without GDAL that macro is not defined.
function(scarp_load_at_run_time name)
  # The soname ties the headers to the library that they describe.
  list(GET SCARP_${name}_LINK_LIBRARIES 0 library)
  if(WIN32)
    execute_process(COMMAND "${CMAKE_DLLTOOL}" --identify "${library}" OUTPUT_VARIABLE library
      OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  elseif(library MATCHES "([^/]+)\\.tbd$") # Apple's SDK has only stubs of the system's libraries.
    set(library "/usr/lib/${CMAKE_MATCH_1}.dylib")
  else()
    execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${library}" OUTPUT_VARIABLE headers ERROR_QUIET)
    if(headers MATCHES "SONAME +([^\n]+)")
      set(library "${CMAKE_MATCH_1}")
    endif()
  endif()
  target_compile_definitions(scarp_dataset PUBLIC SCARP_${name}_LIBRARY="${library}")
  target_include_directories(scarp_dataset SYSTEM PUBLIC ${SCARP_${name}_INCLUDE_DIRS})
  string(TOLOWER ${name} prefix)
  set(${prefix}_library "${library}" PARENT_SCOPE)
endfunction()

pkg_check_modules(SCARP_CURL REQUIRED libcurl>=7.85)
scarp_load_at_run_time(CURL)

pkg_check_modules(SCARP_XML REQUIRED libxml-2.0)
scarp_load_at_run_time(XML)

set(gdal_library "")
if(SCARP_WITH_GDAL)
  pkg_check_modules(SCARP_GDAL QUIET gdal)
endif()

if(SCARP_WITH_GDAL AND SCARP_GDAL_FOUND)
  scarp_load_at_run_time(GDAL)
elseif(SCARP_WITH_GDAL)
  message(WARNING "GDAL was not found, so this build cannot open GeoTIFF or other GIS formats. "
                  "Install it, or set SCARP_WITH_GDAL=OFF.")
endif()
