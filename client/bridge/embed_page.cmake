# Writes OUTPUT, a source file that defines PageFiles() with the files of the
# folder PAGE. With no PAGE, it has none.
if(PAGE)
  file(GLOB names RELATIVE ${PAGE} ${PAGE}/*)
endif()
set(source "#include \"client/bridge/page_files.h\"\n\n")
string(APPEND source "std::vector<airlane::PageFile> airlane::PageFiles() {\n  return {\n")
foreach(name IN LISTS names)
  file(SIZE ${PAGE}/${name} size)
  file(READ ${PAGE}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND source "    {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}  };\n}\n")
