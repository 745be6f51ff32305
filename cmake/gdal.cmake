# GDAL takes longer to load than the first frame takes to draw, so nothing links to it. The library
# is compiled against its headers, and opens it by the name in SCARP_GDAL_LIBRARY when a file needs
# it. Without GDAL that macro is not defined.
set(gdal_library "")
if(SCARP_WITH_GDAL)
  pkg_check_modules(SCARP_GDAL QUIET gdal)
endif()

if(SCARP_WITH_GDAL AND SCARP_GDAL_FOUND)
  # The soname ties the headers to the library that they describe.
  list(GET SCARP_GDAL_LINK_LIBRARIES 0 gdal_library)
  execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${gdal_library}"
    OUTPUT_VARIABLE gdal_headers ERROR_QUIET)
  if(gdal_headers MATCHES "SONAME +([^\n]+)")
    set(gdal_library "${CMAKE_MATCH_1}")
  endif()
  target_compile_definitions(scarp_world PUBLIC SCARP_GDAL_LIBRARY="${gdal_library}")
  target_include_directories(scarp_world SYSTEM PUBLIC ${SCARP_GDAL_INCLUDE_DIRS})
elseif(SCARP_WITH_GDAL)
  message(WARNING "GDAL was not found, so this build cannot open GeoTIFF or other GIS formats. "
                  "Install it, or set SCARP_WITH_GDAL=OFF.")
endif()
