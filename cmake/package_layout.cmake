# Run by CPack on the staged files: what Debian keeps elsewhere, or in another form.
set(share "${CPACK_TEMPORARY_DIRECTORY}/usr/share")
if(EXISTS "${share}/man/man1/scarp.1")
  execute_process(COMMAND gzip -9n "${share}/man/man1/scarp.1" COMMAND_ERROR_IS_FATAL ANY)
  file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
endif()
