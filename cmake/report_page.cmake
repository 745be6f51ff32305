# Embeds the benchmarks' HTML report, with its style and script in place, as `report_page`.
set(page_dir "${PROJECT_SOURCE_DIR}/src/app/bench/page")
file(GLOB page_files "${page_dir}/*")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})

file(READ "${page_dir}/report.html" page)
foreach(part report.css plot.js report.js)
  file(READ "${page_dir}/${part}" text)
  string(REPLACE "/* ${part} */" "${text}" page "${page}")
endforeach()
string(HEX "${page}" page)
string(REGEX REPLACE "(..)" "0x\\1," page "${page}")
file(CONFIGURE OUTPUT "${generated_dir}/report_page.c"
  CONTENT "extern const unsigned char report_page[];\nconst unsigned char report_page[] = {@page@0};\n")
target_sources(scarp_app PRIVATE "${generated_dir}/report_page.c")
