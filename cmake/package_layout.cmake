# Run by CPack on the staged files: what Debian keeps elsewhere, or in another form.
set(share "${CPACK_TEMPORARY_DIRECTORY}/usr/share")
if(EXISTS "${share}/man/man1/scarp.1")
  file(GLOB pages "${share}/man/man1/*.1")
  execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
  file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
endif()
