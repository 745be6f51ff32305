# Embeds the benchmarks' HTML report, with its style and script in place, as `report_page`.
set(page_dir "${PROJECT_SOURCE_DIR}/src/app/bench/page")
file(GLOB page_files "${page_dir}/*")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})

file(READ "${page_dir}/report.html" page)
foreach(part report.css plot.js report.js)
  file(READ "${page_dir}/${part}" text)
  string(REPLACE "/* ${part} */" "${text}" page "${page}")
endforeach()
file(WRITE "${generated_dir}/report_page.html" "${page}")
scarp_embed(scarp_bench report_page "${generated_dir}/report_page.html")
